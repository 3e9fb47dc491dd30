-- One row a deficiency as the input lists it.
SELECT
    r.inspection_id,
    c.code,
    c.code_number,
    r.ground_for_detention,
    r._file AS origin
FROM psc_rows AS r
INNER JOIN cell_codes AS c ON r.code = c.cell
WHERE r.inspection_id IS NOT NULL AND c.code IS NOT NULL
