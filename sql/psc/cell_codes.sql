-- One row an entry of a distinct cell, with its code; a malformed entry has none.
SELECT
    e.cell,
    e.is_alone,
    c.code,
    c.code_number
FROM cell_entries AS e
INNER JOIN entry_codes AS c ON e.entry = c.entry
