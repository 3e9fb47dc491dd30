-- One row a severity level of the stored accidents or the given ones.
SELECT
    severity,
    severity_name
FROM stored_records
WHERE severity IS NOT NULL
UNION
SELECT
    severity,
    severity_name
FROM accident_records
WHERE severity IS NOT NULL
ORDER BY severity, severity_name
