-- The first row rejected for each reason.
SELECT
    reason,
    file,
    row_number,
    row_text
FROM raw_rejects
QUALIFY row_number() OVER (PARTITION BY reason ORDER BY file, raw_rejects.row_number) = 1
ORDER BY reason
