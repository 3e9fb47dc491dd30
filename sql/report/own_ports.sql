-- One row a port that the user loaded.
SELECT
    port,
    lon,
    lat
FROM ports.ports
ORDER BY port, lon, lat
