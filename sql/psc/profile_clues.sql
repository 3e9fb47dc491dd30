-- One row a known part of an inspection's profile, as a clue to its deficiencies. Types of ship age in their
-- own ways, so type and age together are a clue as well.
WITH parts AS NOT MATERIALIZED (
    SELECT
        inspection_id,
        dimension,
        dimension || '=' || value AS clue
    FROM clue_values
    WHERE value IS NOT NULL
)

SELECT
    inspection_id,
    clue,
    CASE
        WHEN dimension = 'port' THEN 'port'
        WHEN dimension IN ('ship_type', 'age_band') THEN 'type or age'
        ELSE 'ship'
    END AS kind
FROM parts
UNION ALL
SELECT
    types.inspection_id,
    types.clue || ' & ' || ages.clue AS clue,
    'type and age' AS kind
FROM parts AS types
INNER JOIN parts AS ages ON types.inspection_id = ages.inspection_id
WHERE types.dimension = 'ship_type' AND ages.dimension = 'age_band'
