-- One row a generator of some set of at least the listed size.
SELECT
    node,
    size,
    parent,
    code,
    codes
FROM sets
WHERE node IN (SELECT larger.generator FROM sets AS larger WHERE larger.size >= $min_size)
