-- A file, and how many of its rows are rejects that count against it.
SELECT
    file,
    count(*) AS n_rows
FROM raw_rejects
WHERE NOT list_contains($harmless, reason)
GROUP BY file
ORDER BY file
