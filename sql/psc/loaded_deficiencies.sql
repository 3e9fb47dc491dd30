-- One row a deficiency; a code that an inspection lists twice has two.
SELECT
    CAST(inspection_id AS VARCHAR) AS inspection_id,
    code,
    left(code, 2) AS category,
    ground_for_detention
FROM all_codes
ORDER BY ALL
