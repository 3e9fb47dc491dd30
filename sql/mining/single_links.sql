-- One row a single item, linked to the empty set.
SELECT
    node,
    size,
    code AS removed,
    parent AS subset
FROM sets
WHERE size = 1
