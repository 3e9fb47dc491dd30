-- The most frequent sets, for the printout. Single items come last, as they tell least.
SELECT
    items,
    count,
    round(support, 4) AS support
FROM itemsets
ORDER BY size = 1, itemset_id
LIMIT 10
