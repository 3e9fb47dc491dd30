-- One row an inspection, with the value that it is mined under.
SELECT
    inspection_id,
    coalesce(value, 'unknown') AS stratum
FROM inspection_values
WHERE dimension = $by
