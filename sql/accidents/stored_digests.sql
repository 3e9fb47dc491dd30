-- One row a file without ids that was loaded before.
SELECT DISTINCT left(accident_id, 12) AS digest
FROM stored_records
WHERE regexp_full_match(accident_id, '[0-9a-f]{12}-\d+')
