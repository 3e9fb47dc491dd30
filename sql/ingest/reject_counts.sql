-- A reason for rejecting rows, and how many it took.
SELECT
    reason,
    count(*) AS n_rows
FROM tallied_rejects
GROUP BY reason
ORDER BY n_rows DESC, reason ASC
