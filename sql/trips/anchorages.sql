-- An anchorage found in the data. It has the name of a listed port close by, or else of the place of the
-- busiest anchorage close by, so that one harbour mostly has one name.
WITH names AS (
    SELECT
        port,
        lon,
        lat,
        CAST(NULL AS BIGINT) AS ships
    FROM listed_ports
    UNION ALL
    SELECT
        'Anchorage '
        || CAST(CAST(abs(lat) AS DECIMAL(6, 3)) AS VARCHAR) || CASE WHEN lat < 0 THEN 'S ' ELSE 'N ' END
        || CAST(CAST(abs(lon) AS DECIMAL(6, 3)) AS VARCHAR)
        || CASE WHEN lon < 0 THEN 'W' ELSE 'E' END AS port,
        lon,
        lat,
        ships
    FROM still_cells
)

SELECT
    names.port,
    cells.lon,
    cells.lat,
    cells.ships
FROM still_cells AS cells
INNER JOIN names ON names.lat BETWEEN cells.lat - $naming_deg AND cells.lat + $naming_deg
WHERE great_circle_m(cells.lon, cells.lat, names.lon, names.lat) <= $naming_m
QUALIFY
    row_number() OVER (
        PARTITION BY cells.lon, cells.lat
        ORDER BY
            names.ships DESC NULLS FIRST,
            great_circle_m(cells.lon, cells.lat, names.lon, names.lat) ASC,
            names.port ASC
    ) = 1
ORDER BY cells.ships DESC, cells.lon ASC, cells.lat ASC
