-- One row a known value of an inspection that may stand on the left of a rule.
SELECT
    inspection_id,
    dimension || '=' || value AS label
FROM inspection_values
WHERE list_contains($attributes, dimension) AND value IS NOT NULL
