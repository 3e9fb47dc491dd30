-- One row a cause, the commonest first.
SELECT
    cause,
    count(*) AS records
FROM accident_causes
GROUP BY cause
ORDER BY records DESC, cause ASC
