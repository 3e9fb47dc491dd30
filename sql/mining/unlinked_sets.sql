-- One row a set of this level, in a search that does not look for generators.
SELECT
    node,
    size,
    parent,
    code,
    count,
    codes,
    0 AS surplus,
    node AS generator
FROM level
