-- One row a code of the input.
SELECT DISTINCT
    code,
    code_number
FROM cell_codes
WHERE code IS NOT NULL
