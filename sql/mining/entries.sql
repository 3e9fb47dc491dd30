-- One row for each item of each transaction, however often the input repeats it.
SELECT DISTINCT
    basket,
    item
FROM basket_items
