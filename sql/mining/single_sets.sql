-- One row a frequent set of one item. Each counts as a generator, since a left side is never empty.
SELECT
    CAST(code AS BIGINT) AS node,
    1 AS size,
    CAST(0 AS BIGINT) AS parent,
    code,
    count,
    [code] AS codes,
    0 AS surplus,
    CAST(code AS BIGINT) AS generator
FROM items
