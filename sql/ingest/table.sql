-- Gives each row of a part of the input its file, its row number and its text.
-- inputs: copied(_file_no, _row, _fault, _text)
-- outputs: numbered, good_rows, bad_lines
-- portable: no

-- step: numbered (view). The stored rows, numbered by their order. Each file's numbers are shifted to be its
-- lines.
SELECT
    COLUMNS(lambda name: name != '_row'),
    rowid + list_extract($shifts, _file_no) AS _row
FROM {copied};

-- step: good_rows (view). The rows that have the table's shape.
SELECT
    * EXCLUDE (_file_no, _row, _fault, _text),
    list_extract($labels, _file_no) AS _file,
    _row,
    coalesce(_text, concat_ws($delimiter, unpack(coalesce(CAST(COLUMNS($names) AS VARCHAR), '')))) AS _text
FROM {numbered}
WHERE _fault IS NULL;

-- step: bad_lines (view). The other lines, but not those that are empty or repeat the header.
SELECT
    _fault AS reason,
    list_extract($labels, _file_no) AS file,
    _row AS row_number,
    _text AS row_text
FROM {numbered}
WHERE _fault != 'filler';
