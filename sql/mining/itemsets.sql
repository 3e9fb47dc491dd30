-- One row a listed set, as users see it.
SELECT
    sets.itemset_id,
    list_sort(list_transform(sets.codes, lambda code: labels.by_code[code])) AS items,
    CAST(sets.size AS BIGINT) AS size,
    sets.count,
    CAST(list_extract($denominators, least(CAST(sets.size AS INTEGER), $levels)) AS BIGINT) AS denominator,
    sets.count / list_extract($denominators, least(CAST(sets.size AS INTEGER), $levels)) AS support
FROM numbered_itemsets AS sets
CROSS JOIN labels
