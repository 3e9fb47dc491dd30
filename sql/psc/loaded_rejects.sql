-- One row a rejected row, in the order of the files.
SELECT
    reason,
    file,
    row_number,
    row_text
FROM all_rejects
ORDER BY file, row_number, row_text
