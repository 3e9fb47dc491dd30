-- The most frequent sets, for the printout.
SELECT
    list_transform(top.items, lambda id: coalesce(names.by_id[id], id)) AS ships,
    top.size,
    top.count
FROM (SELECT * FROM itemsets ORDER BY itemset_id LIMIT 10) AS top
CROSS JOIN display_names AS names
ORDER BY top.itemset_id
