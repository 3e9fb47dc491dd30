-- A port of the user's own. Several rows with one name outline a large port.
SELECT
    port,
    country,
    lon,
    lat
FROM port_rows
WHERE reason IS NULL
ORDER BY ALL
