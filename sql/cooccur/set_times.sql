-- One row a set, with the first fix of a member in its first slot, and the last in its last.
WITH ends AS (
    SELECT
        baskets.node,
        baskets.basket
    FROM wanted_baskets AS baskets
    INNER JOIN slot_counts ON baskets.node = slot_counts.node
    WHERE baskets.basket % $slots IN (slot_counts.first_slot, slot_counts.last_slot)
),

members AS (
    SELECT
        itemset_id,
        generator,
        unnest(codes) AS code
    FROM numbered_itemsets
)

SELECT
    members.itemset_id,
    make_timestamp((min(stays.from_s) + $together_s) * 1000000) AS first_ts,
    make_timestamp(max(stays.to_s) * 1000000) AS last_ts
FROM ends
INNER JOIN members ON ends.node = members.generator
INNER JOIN stays ON ends.basket = stays.basket AND members.code = stays.code
GROUP BY members.itemset_id
