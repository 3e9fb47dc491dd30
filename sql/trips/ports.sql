-- A listed port or an anchorage.
WITH places AS (
    SELECT
        port,
        lon,
        lat
    FROM listed_ports
    UNION
    SELECT
        port,
        lon,
        lat
    FROM anchorages
)

SELECT
    row_number() OVER (ORDER BY port, lon, lat) AS port_no,
    port,
    lon,
    lat,
    earth_x(lon, lat) AS x,
    earth_y(lon, lat) AS y,
    earth_z(lat) AS z
FROM places
