-- One row an accident.
SELECT
    accident_id,
    severity,
    severity_name
FROM merged_records
ORDER BY accident_id
