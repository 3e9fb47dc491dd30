-- One row a span of moments that the first two ships of a set share in one of its instances.
WITH sets AS (
    SELECT
        itemset_id,
        generator,
        size,
        codes[1] AS first_code,
        codes[2] AS second_code
    FROM numbered_itemsets
)

SELECT
    sets.itemset_id,
    sets.size,
    baskets.basket,
    greatest(a.from_s, b.from_s) AS from_s,
    least(a.to_s, b.to_s) AS to_s
FROM wanted_baskets AS baskets
INNER JOIN sets ON baskets.node = sets.generator
INNER JOIN stays AS a ON baskets.basket = a.basket AND sets.first_code = a.code
INNER JOIN stays AS b ON baskets.basket = b.basket AND sets.second_code = b.code
WHERE greatest(a.from_s, b.from_s) <= least(a.to_s, b.to_s)
