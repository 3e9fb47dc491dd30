-- One row an item of a listed set.
SELECT
    itemset_id,
    unnest(items) AS item
FROM itemsets
