-- One row a line or row that is not part of an accident.
SELECT
    reason,
    file,
    row_number,
    row_text
FROM raw_accidents_unparsed
UNION ALL
SELECT
    reason,
    file,
    row_number,
    row_text
FROM given_rows
WHERE reason IS NOT NULL
ORDER BY file, row_number
