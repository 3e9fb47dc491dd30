-- One row a set of this level. A set at the limit of the search is never shown, so it gets no codes.
SELECT
    level.node,
    level.size,
    level.parent,
    level.code,
    level.count,
    list_append(sets.codes, level.code) AS codes,
    level.surplus,
    level.generator
FROM level
INNER JOIN sets ON level.parent = sets.node
WHERE sets.size = $size - 1 AND level.surplus < $max_surplus
UNION ALL
SELECT
    node,
    size,
    parent,
    code,
    count,
    NULL AS codes,
    surplus,
    generator
FROM level
WHERE surplus >= $max_surplus
