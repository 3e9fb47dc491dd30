-- One row: the most steps from the start of any meeting to its end.
WITH ranked AS (
    SELECT
        ship_a,
        ship_b,
        step - row_number() OVER (PARTITION BY ship_a, ship_b ORDER BY step) AS meeting
    FROM close_pairs
)

SELECT count(*) - 1 AS steps
FROM ranked
GROUP BY ship_a, ship_b, meeting
ORDER BY steps DESC
LIMIT 1
