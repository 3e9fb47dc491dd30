-- At most one row: the largest set that is already certain to be frequent. A child loses some of its
-- parent's transactions, so the parent with several children's items loses at most the sum.
WITH losses AS (
    SELECT
        level.parent,
        sets.count - $min_count AS slack,
        sum(sets.count - level.count) OVER (
            PARTITION BY level.parent ORDER BY level.count DESC, level.code ASC
        ) AS lost
    FROM level
    INNER JOIN sets ON level.parent = sets.node
),

crowd AS (
    SELECT
        parent,
        count(*) AS joiners
    FROM losses
    WHERE lost <= slack
    GROUP BY parent
    ORDER BY joiners DESC, parent ASC
    LIMIT 1
)

SELECT
    crowd.joiners,
    items.label
FROM crowd
INNER JOIN sets ON crowd.parent = sets.node
INNER JOIN items ON sets.code = items.code
