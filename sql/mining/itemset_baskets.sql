-- One row for each listed set and each transaction that holds it.
SELECT
    sets.itemset_id,
    baskets.basket
FROM numbered_itemsets AS sets
INNER JOIN wanted_baskets AS baskets ON sets.generator = baskets.node
