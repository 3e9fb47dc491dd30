-- One row a set of this level, with a generator that is in the same transactions.
SELECT
    node,
    size,
    parent,
    code,
    count,
    codes,
    surplus,
    generator
FROM level
