-- One row a deficiency. Files may overlap, so a code counts as often as the one file that lists it most.
WITH numbered AS (
    SELECT
        inspection_id,
        code,
        code_number,
        ground_for_detention,
        row_number() OVER (
            PARTITION BY inspection_id, code_number, origin ORDER BY ground_for_detention DESC
        ) AS repetition
    FROM listed_codes
)

SELECT
    inspection_id,
    code,
    code_number,
    bool_or(ground_for_detention) AS ground_for_detention
FROM numbered
GROUP BY inspection_id, code, code_number, repetition
