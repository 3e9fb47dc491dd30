-- Makes the ports of a run: the listed ones, and the harbours that the stops reveal.
-- inputs: listed(port, country, lon, lat), stops(track_no, start_s, end_s, lon, lat),
--     shore_distances(place_no, shore_distance_m), nearest(place_no, point_no, port_distance_m)
-- outputs: world_ports, no_harbours, busy_cells, harbours, ports, totals
-- portable: no

-- step: world_ports (view). One row per port of the World Port Index.
SELECT
    port,
    country,
    lon,
    lat
FROM read_parquet($world_port_index)
WHERE NOT $is_empty;

-- step: no_harbours (view).
SELECT
    *,
    CAST(0 AS BIGINT) AS ships
FROM {listed}
WHERE FALSE;

-- step: busy_cells. One row per cell in which ships have stayed for a long time on many occasions, at its
-- centre.
WITH stays AS (
    SELECT
        track_no,
        floor((lat + 90) / $cell_deg) AS cell_row,
        $cell_deg / cos(radians((cell_row + 0.5) * $cell_deg - 90)) AS width_deg,
        floor((lon + 180) / width_deg) AS cell_column,
        greatest(1, count(*) FILTER (WHERE end_s - start_s >= $min_stay_s)) AS stays
    FROM {stops}
    GROUP BY ALL
    HAVING sum(end_s - start_s) >= $min_stay_s
)

SELECT
    row_number() OVER (ORDER BY cell_row, cell_column) AS place_no,
    round(wrapped_deg((cell_column + 0.5) * width_deg - 180), 5) AS lon,
    round(least((cell_row + 0.5) * $cell_deg - 90, 90), 5) AS lat,
    count(*) AS ships
FROM stays
GROUP BY cell_row, cell_column, width_deg
HAVING sum(stays) >= $min_stays AND count(*) >= $min_ships;

-- step: shore_cells. One row per busy cell by the shore, with the listed port that is nearest to it. The
-- home of a few boats must be right at the shore, and a roadstead of many ships may lie further out.
SELECT
    busy_cells.*,
    ports.port,
    ports.country,
    nearest.port_distance_m,
    CASE
        WHEN nearest.port_distance_m <= $naming_m THEN ports.port
        ELSE coalesce(
            format(
                '{:.0f} km {} of {}',
                nearest.port_distance_m / 1000,
                compass_point(ports.lon, ports.lat, busy_cells.lon, busy_cells.lat),
                ports.port
            ),
            format('Harbour at {:.3f}, {:.3f}', busy_cells.lon, busy_cells.lat)
        )
    END AS own_name
FROM {busy_cells}
INNER JOIN {shore_distances} AS shore ON busy_cells.place_no = shore.place_no
LEFT JOIN {nearest} ON busy_cells.place_no = nearest.place_no
LEFT JOIN {listed} AS ports ON nearest.point_no = ports.point_no
WHERE busy_cells.ships >= $min_stays OR shore.shore_distance_m <= $at_the_shore_m;

-- step: harbours. One row per cell of a harbour. A cell next to a listed port is part of that port. Any other
-- takes its name from the nearest main cell, which is one with no busier cell close by.
WITH unlisted AS (
    SELECT * FROM {shore_cells}
    WHERE port_distance_m IS NULL OR port_distance_m > $naming_m
),

main_cells AS (
    SELECT * FROM unlisted
    WHERE NOT EXISTS (
        SELECT 1 FROM unlisted AS other
        WHERE
            other.lat BETWEEN unlisted.lat - $naming_deg AND unlisted.lat + $naming_deg
            AND (other.ships, other.place_no) > (unlisted.ships, unlisted.place_no)
            AND great_circle_m(unlisted.lon, unlisted.lat, other.lon, other.lat) <= $naming_m
    )
),

named AS (
    SELECT
        unlisted.place_no,
        main_cells.own_name,
        main_cells.country
    FROM unlisted
    INNER JOIN main_cells
        ON main_cells.lat BETWEEN unlisted.lat - 10 * $naming_deg AND unlisted.lat + 10 * $naming_deg
    QUALIFY row_number() OVER (
        PARTITION BY unlisted.place_no
        ORDER BY
            great_circle_m(unlisted.lon, unlisted.lat, main_cells.lon, main_cells.lat), main_cells.place_no
    ) = 1
)

SELECT
    coalesce(named.own_name, shore_cells.own_name) AS port,
    coalesce(named.country, shore_cells.country) AS country,
    shore_cells.lon,
    shore_cells.lat,
    shore_cells.ships
FROM {shore_cells}
LEFT JOIN named ON shore_cells.place_no = named.place_no;

-- step: points (view, when has_harbours). One row per listed point or cell of a harbour.
SELECT
    port,
    country,
    lon,
    lat,
    TRUE AS is_listed
FROM {listed}
UNION ALL
SELECT
    port,
    country,
    lon,
    lat,
    FALSE AS is_listed
FROM {harbours};

-- step: points (view, unless has_harbours).
SELECT
    port,
    country,
    lon,
    lat,
    TRUE AS is_listed
FROM {listed};

-- step: ports. One row per point of a port. Points with one name and country that lie close together outline
-- one port. Listed ports come first, so that a newly found harbour does not change their ids.
WITH numbered AS MATERIALIZED (
    SELECT
        row_number() OVER (ORDER BY NOT bool_or(is_listed), port, country, lon, lat) AS point_no,
        port,
        country,
        lon,
        lat,
        bool_or(is_listed) AS is_listed
    FROM {points}
    GROUP BY port, country, lon, lat
),

squares AS MATERIALIZED (
    SELECT
        port,
        country,
        floor(lon * 10) AS square_column,
        floor(lat * 10) AS square_row,
        min(point_no) AS point_no
    FROM numbered
    GROUP BY ALL
),

joined AS (
    SELECT
        squares.port,
        squares.country,
        squares.square_column,
        squares.square_row,
        min(other.point_no) AS first_point_no
    FROM squares
    INNER JOIN
        squares AS other
        ON squares.port = other.port AND squares.country IS NOT DISTINCT FROM other.country
    WHERE
        great_circle_m(
            squares.square_column / 10,
            squares.square_row / 10,
            other.square_column / 10,
            other.square_row / 10
        ) <= $one_port_m
    GROUP BY ALL
)

SELECT
    numbered.*,
    dense_rank() OVER (ORDER BY joined.first_point_no) AS port_id,
    earth_x(numbered.lon, numbered.lat) AS x,
    earth_y(numbered.lon, numbered.lat) AS y,
    earth_z(numbered.lat) AS z
FROM numbered
INNER JOIN joined
    ON
        numbered.port = joined.port AND numbered.country IS NOT DISTINCT FROM joined.country
        AND floor(numbered.lon * 10) = joined.square_column AND floor(numbered.lat * 10) = joined.square_row
ORDER BY numbered.point_no;

-- step: totals (view). One row. The number of harbours is NULL if none were looked for.
SELECT
    count(DISTINCT port_id) FILTER (WHERE is_listed) AS listed_ports,
    CASE WHEN $is_searched THEN count(DISTINCT port_id) - listed_ports END AS harbours
FROM {ports};
