-- One row a set of the next level, from sets that are already counted.
SELECT
    sets.node AS parent,
    CAST(0 AS BIGINT) AS sibling,
    known.codes[$size] AS code,
    known.count
FROM known
INNER JOIN sets ON list_slice(known.codes, 1, $size - 1) = sets.codes
WHERE len(known.codes) = $size
