-- Where the first item without a transaction is.
SELECT
    _file,
    _row
FROM basket_rows
WHERE basket IS NULL AND item IS NOT NULL
ORDER BY ALL
LIMIT 1
