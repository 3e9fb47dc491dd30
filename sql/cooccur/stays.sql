-- One row a stay of a ship in an instance behind some set: a run of its fixes there, none further than
-- `$together_s` from the one before.
WITH fixes AS (
    SELECT
        basket,
        item,
        epoch_s,
        lag(epoch_s) OVER (PARTITION BY basket, item ORDER BY epoch_s) AS previous_s,
        lead(epoch_s) OVER (PARTITION BY basket, item ORDER BY epoch_s) AS next_s
    FROM basket_items
    WHERE basket IN (SELECT wanted_baskets.basket FROM wanted_baskets)
),

marked AS (
    SELECT
        basket,
        item,
        epoch_s,
        next_s,
        max(CASE WHEN coalesce(epoch_s - previous_s > $together_s, TRUE) THEN epoch_s END)
            OVER (PARTITION BY basket, item ORDER BY epoch_s) AS first_s
    FROM fixes
)

SELECT
    marked.basket,
    items.code,
    marked.first_s,
    marked.epoch_s AS last_s
FROM marked
INNER JOIN items ON marked.item = items.item
WHERE coalesce(marked.next_s - marked.epoch_s > $together_s, TRUE)
