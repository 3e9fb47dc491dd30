-- One row a distinct description of a cell of the code column.
SELECT DISTINCT
    code AS cell,
    code_name AS description
FROM psc_rows
WHERE $has_descriptions AND code_name IS NOT NULL
