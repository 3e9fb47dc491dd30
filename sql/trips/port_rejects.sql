-- A row of a list of ports that cannot be used.
SELECT
    reason,
    _file AS file,
    _row AS row_number,
    _text AS row_text
FROM port_rows
WHERE reason IS NOT NULL
UNION ALL
SELECT * FROM port_table_unparsed
ORDER BY file, row_number
