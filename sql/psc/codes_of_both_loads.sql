-- One row a deficiency of this load or of earlier ones.
SELECT
    CAST(inspection_id AS VARCHAR) AS inspection_id,
    code,
    code_number,
    ground_for_detention,
    'new' AS origin
FROM found_codes
UNION ALL
SELECT
    inspection_id,
    code,
    CAST(code AS INTEGER) AS code_number,
    ground_for_detention,
    'earlier' AS origin
FROM earlier_deficiencies
