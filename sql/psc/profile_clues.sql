-- One row a known part of an inspection's profile, as a clue to its deficiencies.
SELECT
    inspection_id,
    dimension || '=' || value AS clue,
    CASE WHEN dimension = 'port' THEN 'port' ELSE 'ship' END AS kind
FROM inspection_values
WHERE value IS NOT NULL
