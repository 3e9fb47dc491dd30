-- One row a span of moments that the ships of a set, up to this member, share in one of its instances.
WITH members AS (
    SELECT
        itemset_id,
        codes[$member] AS code
    FROM numbered_itemsets
    WHERE size >= $member
)

SELECT
    spans.itemset_id,
    spans.size,
    spans.basket,
    greatest(spans.from_s, stays.from_s) AS from_s,
    least(spans.to_s, stays.to_s) AS to_s
FROM shared_spans AS spans
INNER JOIN members ON spans.itemset_id = members.itemset_id
INNER JOIN stays ON spans.basket = stays.basket AND members.code = stays.code
WHERE greatest(spans.from_s, stays.from_s) <= least(spans.to_s, stays.to_s)
