-- One row a reason for which rows were rejected.
SELECT
    reason,
    count(*) AS rejected
FROM listed_rejects
GROUP BY reason
ORDER BY rejected DESC, reason ASC
