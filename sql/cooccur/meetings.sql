-- One row for each set and each instance of it.
WITH members AS (
    SELECT
        itemset_id,
        generator,
        unnest(codes) AS code
    FROM numbered_itemsets
),

by_word AS (
    SELECT
        members.itemset_id,
        presence.basket,
        bit_and(presence.bits) != 0 AS is_together,
        min(presence.first_s) AS first_s,
        max(presence.last_s) AS last_s
    FROM members
    INNER JOIN wanted_baskets AS baskets ON members.generator = baskets.node
    INNER JOIN presence ON baskets.basket = presence.basket AND members.code = presence.code
    GROUP BY members.itemset_id, presence.basket, presence.word
)

SELECT
    itemset_id,
    basket,
    bool_or(is_together) AS is_together,
    min(first_s) AS first_s,
    max(last_s) AS last_s
FROM by_word
GROUP BY itemset_id, basket
