-- No rejected row, in the columns that one has.
SELECT
    CAST(NULL AS VARCHAR) AS reason,
    CAST(NULL AS VARCHAR) AS file,
    CAST(NULL AS BIGINT) AS row_number,
    CAST(NULL AS VARCHAR) AS row_text
WHERE FALSE
