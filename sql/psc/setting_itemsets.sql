-- One row a mined set that meets this setting, renumbered after those of earlier settings.
SELECT
    itemset_id,
    $earlier + row_number() OVER (ORDER BY itemset_id) AS new_id
FROM itemsets
WHERE count >= $min_count
