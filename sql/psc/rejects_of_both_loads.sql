-- One row a reject of any load; loading a file again adds none.
SELECT
    reason,
    file,
    row_number,
    row_text
FROM earlier_rejects
UNION
SELECT
    reason,
    file,
    row_number,
    row_text
FROM psc_rejects
