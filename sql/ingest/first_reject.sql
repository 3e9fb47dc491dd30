-- The first row rejected for a reason.
SELECT
    file,
    row_number,
    row_text
FROM tallied_rejects
WHERE reason = $reason
ORDER BY ALL
LIMIT 1
