-- One row a rejected row. After a malformed code, the inspection and the row's other codes still count.
SELECT
    CASE WHEN inspection_id IS NULL THEN 'no inspection id' ELSE 'malformed code' END AS reason,
    _file AS file,
    CAST(_row AS BIGINT) AS row_number,
    _text AS row_text
FROM traced_rows
WHERE
    inspection_id IS NULL OR code IN (
        SELECT c.cell FROM cell_codes AS c
        WHERE c.code IS NULL
    )
UNION ALL
SELECT
    reason,
    file,
    row_number,
    row_text
FROM unparsed_lines
ORDER BY file, row_number
