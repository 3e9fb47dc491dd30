-- One row an input row, with an id. Where the input has none, it is a digest of the row's file and the row's
-- place in that file's sorted content, so that neither the file's name nor its order matters.
WITH plain AS (
    SELECT
        file,
        severity_text,
        cells,
        reason,
        regexp_replace(lower(row_text), '[^\pL\pN]+', '', 'g') AS content
    FROM given_rows
)

SELECT
    severity_text,
    cells,
    reason,
    printf(
        '%012x-%d',
        CAST(sum(md5_number_lower(content)) OVER (PARTITION BY file) % 281474976710656 AS BIGINT),
        row_number() OVER (PARTITION BY file ORDER BY content, severity_text, cells)
    ) AS accident_id
FROM plain
