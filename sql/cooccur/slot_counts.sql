-- One row a generator, with its slots. Marking slots as bits is cheaper than counting distinct values.
WITH words AS (
    SELECT
        node,
        bit_or(CAST(1 AS BIGINT) << (basket % $slots % 63)) AS bits,
        min(basket % $slots) AS first_slot,
        max(basket % $slots) AS last_slot
    FROM wanted_baskets
    GROUP BY node, basket % $slots // 63
)

SELECT
    node,
    CAST(sum(bit_count(bits)) AS BIGINT) AS slots,
    min(first_slot) AS first_slot,
    max(last_slot) AS last_slot
FROM words
GROUP BY node
