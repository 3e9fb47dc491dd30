-- A row that gives no position, and why.
SELECT
    CASE
        WHEN fault IS NOT NULL THEN fault
        WHEN lon IS NULL OR lat IS NULL OR isnan(lon + lat) THEN 'no position'
        WHEN lon = 181 OR lat = 91 THEN 'position not available'
        WHEN abs(lon) > 180 OR abs(lat) > 90 THEN 'position out of range'
        WHEN ship IS NULL THEN 'no ship id'
        ELSE 'no readable time'
    END AS reason,
    file,
    row_number,
    row_text
FROM unsound_rows
ORDER BY file, row_number
