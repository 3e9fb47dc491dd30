-- A length of time between one distinct time and the next, and how often it occurs.
WITH gaps AS (
    SELECT
        epoch_s,
        epoch_s - lag(epoch_s) OVER (ORDER BY epoch_s) AS gap_s
    FROM (SELECT DISTINCT epoch_s FROM positions) AS times
)

SELECT
    gap_s,
    count(*) AS times
FROM gaps
WHERE gap_s IS NOT NULL
GROUP BY gap_s
