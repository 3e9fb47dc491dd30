-- A reason for which cleaning removed positions, commonest first.
SELECT
    reason,
    count(*) AS positions
FROM removed
GROUP BY reason
ORDER BY positions DESC, reason ASC
