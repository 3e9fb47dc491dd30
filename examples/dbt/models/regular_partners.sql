SELECT
    own.item AS vessel_id,
    other.item AS partner_id,
    max(sets.days) AS days
FROM {{ source('cooccur', 'itemsets') }} AS sets
INNER JOIN {{ source('cooccur', 'itemset_items') }} AS own ON sets.itemset_id = own.itemset_id
INNER JOIN {{ source('cooccur', 'itemset_items') }} AS other ON sets.itemset_id = other.itemset_id
WHERE own.item <> other.item AND sets.together_share >= {{ var('min_together_share') }}
GROUP BY ALL
