-- One row a distinct mined record: a set of causes with a severity.
SELECT
    min(record) AS pattern,
    cause_set,
    severity,
    count(*) AS records
FROM record_sets
WHERE is_mined
GROUP BY cause_set, severity
