-- One row a span of moments, after each of which a frequent ship has a fix in a shared instance within
-- `$together_s`. Most visits are so short that they are one span.
WITH shared AS (
    SELECT
        visits.basket,
        visits.item,
        items.code,
        visits.first_s,
        visits.last_s
    FROM visits
    INNER JOIN items ON visits.item = items.item
    WHERE visits.basket IN (SELECT basket_sizes.basket FROM basket_sizes WHERE basket_sizes.has_pair)
),

fixes AS (
    SELECT
        shared.basket,
        shared.code,
        sightings.epoch_s,
        lag(sightings.epoch_s)
            OVER (PARTITION BY shared.basket, shared.code ORDER BY sightings.epoch_s) AS previous_s,
        shared.last_s
    FROM sightings
    INNER JOIN shared ON sightings.basket = shared.basket AND sightings.item = shared.item
    WHERE shared.last_s - shared.first_s > $together_s
)

SELECT
    basket,
    code,
    first_s - $together_s AS from_s,
    last_s AS to_s
FROM shared
WHERE last_s - first_s <= $together_s
UNION ALL
SELECT
    basket,
    code,
    epoch_s - $together_s AS from_s,
    lead(previous_s, 1, last_s) OVER (PARTITION BY basket, code ORDER BY epoch_s) AS to_s
FROM fixes
WHERE previous_s IS NULL OR epoch_s - previous_s > $together_s
