-- One row a frequent set to list.
SELECT
    node,
    generator,
    size,
    count,
    codes
FROM eligible
WHERE size BETWEEN $min_size AND $max_size
