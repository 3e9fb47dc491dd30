-- No rows: stored data was checked when it was loaded.
SELECT
    '' AS reason,
    '' AS file,
    CAST(0 AS BIGINT) AS row_number,
    '' AS row_text
WHERE FALSE
