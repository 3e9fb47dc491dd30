-- One row for each set of this level and each subset of it that has one item less and was kept. Such a
-- subset is the set's parent, or the child of one of the parent's own subsets.
WITH wanted AS (
    SELECT
        level.node,
        level.count,
        links.removed,
        links.subset AS subset_parent,
        level.code AS subset_code
    FROM level
    INNER JOIN links ON level.parent = links.node
    WHERE links.size = $size - 1
)

SELECT
    wanted.node,
    wanted.removed,
    sets.node AS subset,
    sets.count = wanted.count AS is_as_frequent,
    sets.surplus,
    sets.generator
FROM wanted
INNER JOIN sets ON wanted.subset_parent = sets.parent AND wanted.subset_code = sets.code
WHERE sets.size = $size - 1
UNION ALL
SELECT
    level.node,
    level.code AS removed,
    sets.node AS subset,
    sets.count = level.count AS is_as_frequent,
    sets.surplus,
    sets.generator
FROM level
INNER JOIN sets ON level.parent = sets.node
WHERE sets.size = $size - 1
