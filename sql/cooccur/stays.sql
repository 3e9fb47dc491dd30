-- One row a span of moments, after each of which a ship has a fix in an instance within `$together_s`.
-- Most visits are so short that they are one span.
WITH fixes AS (
    SELECT
        visits.basket,
        visits.code,
        basket_items.epoch_s,
        lag(basket_items.epoch_s)
            OVER (PARTITION BY visits.basket, visits.code ORDER BY basket_items.epoch_s) AS previous_s,
        visits.last_s
    FROM basket_items
    INNER JOIN items ON basket_items.item = items.item
    INNER JOIN visits ON basket_items.basket = visits.basket AND items.code = visits.code
    WHERE visits.last_s - visits.first_s > $together_s
)

SELECT
    basket,
    code,
    first_s - $together_s AS from_s,
    last_s AS to_s
FROM visits
WHERE last_s - first_s <= $together_s
UNION ALL
SELECT
    basket,
    code,
    epoch_s - $together_s AS from_s,
    lead(previous_s, 1, last_s) OVER (PARTITION BY basket, code ORDER BY epoch_s) AS to_s
FROM fixes
WHERE previous_s IS NULL OR epoch_s - previous_s > $together_s
