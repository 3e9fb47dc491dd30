-- Turns a table with NMEA sentences in a column into a receiver's log, and traces the messages back to their
-- rows.
-- inputs: timed(sentences, ts, _file_no, _row, _fault, _text), decoded(_file_no, _row)
-- outputs: log_lines, log_text, traced
-- portable: no

-- step: log_lines. One row per sentence, after its time. A row without a sentence keeps its text, to be
-- rejected.
WITH found AS (
    SELECT
        *,
        regexp_extract_all(sentences, '(?:\\[^\\]*\\)*![A-Z]{2}VD[MO],[^*]*\*\w\w') AS listed,
        regexp_replace(coalesce(_text, sentences), '[\s$!]', ' ', 'g') AS row_text
    FROM {timed}
    WHERE _fault IS DISTINCT FROM 'filler'
)

SELECT
    _file_no,
    _row,
    concat_ws(
        ' ',
        strftime(ts, '%Y-%m-%dT%H:%M:%S.%fZ'),
        unnest(CASE WHEN len(listed) > 0 THEN listed ELSE [concat('? ', row_text)] END)
    ) AS line
FROM found;

-- step: log_text (view). The log.
SELECT line || chr(10) AS line FROM {log_lines};

-- step: traced (view). One row per message, with the file and the row of the table in place of the log's
-- line.
SELECT decoded.* REPLACE (log_lines._file_no AS _file_no, log_lines._row AS _row)
FROM {decoded}
INNER JOIN {log_lines} ON decoded._row = log_lines.rowid + 1
ORDER BY decoded._row;
