-- An item of a basket. Baskets are numbered from 1 in the order of their lines.
WITH cells AS (
    SELECT
        rowid + 1 AS basket,
        unnest(items) AS item
    FROM basket_lists
)

SELECT
    basket,
    item
FROM cells
WHERE item != ''
