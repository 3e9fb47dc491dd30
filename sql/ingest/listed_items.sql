-- An item of a transaction.
SELECT
    basket,
    item
FROM basket_rows
WHERE item IS NOT NULL
