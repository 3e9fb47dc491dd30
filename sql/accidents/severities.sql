-- One row a severity level, the worst first.
SELECT
    severity,
    min(severity_name) AS severity_name,
    count(*) AS records
FROM accident_records
GROUP BY severity
ORDER BY severity DESC NULLS LAST
