-- Finds the nearest port within a given reach of each of very many places, with a grid of degrees.
-- inputs: within(lon, lat), located(lon, lat), ports(point_no, port_id, lon, lat, x, y, z)
-- outputs: extent, ports_in_area, near_ports
-- portable: yes

-- step: extent (view). One row: the number of places, and the box around them.
SELECT
    count(*) AS places,
    coalesce(min(lon), 0) AS west,
    coalesce(min(lat), 0) AS south,
    coalesce(max(lon), 0) AS east,
    coalesce(max(lat), 0) AS north
FROM {within};

-- step: ports_in_area. One row per point of a port that may be in reach of the box.
WITH spans AS (
    SELECT
        *,
        CASE
            WHEN abs(lat) + $reach_deg >= 90 THEN 180
            ELSE least(180, $reach_deg / cos(radians(abs(lat) + $reach_deg)))
        END AS reach_lon
    FROM {ports}
    WHERE $reach_deg > 0 AND lat BETWEEN $south - $reach_deg AND $north + $reach_deg
)

SELECT * FROM spans
-- In a wider box, a track may pass the short way round, outside it.
WHERE $east - $west >= 180 OR abs(wrapped_deg(lon - ($east + $west) / 2)) <= ($east - $west) / 2 + reach_lon;

-- step: port_cells. One row per cell, with the points that may be the nearest one in reach of a place in it.
-- Most cells have just one, and then no list, which is slow to join.
WITH cell_rows AS (
    SELECT
        *,
        unnest(range(
            floor_div(lat + 90 - $reach_deg, $cell_deg), floor_div(lat + 90 + $reach_deg, $cell_deg) + 1
        )) AS cell_row
    FROM {ports_in_area}
),

cells AS (
    SELECT
        *,
        unnest(range(
            floor_div(lon + 180 - reach_lon, $cell_deg), floor_div(lon + 180 + reach_lon, $cell_deg) + 1
        )) AS cell_column
    FROM cell_rows
),

measured AS (
    SELECT
        point_no,
        x,
        y,
        z,
        cell_row * $cell_columns + (cell_column + $cell_columns) % $cell_columns AS cell,
        great_circle_m(
            lon, lat, ((cell_column + 0.5e0) * $cell_deg - 180), ((cell_row + 0.5e0) * $cell_deg - 90)
        ) AS centre_m
    FROM cells
),

contenders AS (
    SELECT
        cell,
        point_no,
        x,
        y,
        z
    FROM measured
    WHERE centre_m <= $reach_m + $cell_diagonal_m / 2
    QUALIFY centre_m <= min(centre_m) OVER (PARTITION BY cell) + $cell_diagonal_m
)

SELECT
    cell,
    min(point_no) AS only_no,
    min(x) AS only_x,
    min(y) AS only_y,
    min(z) AS only_z,
    CASE WHEN count(*) > 1 THEN list({ 'point_no': point_no, 'x': x, 'y': y, 'z': z }) END AS several
FROM contenders
GROUP BY cell;

-- step: near_ports (view). The rows of `located`, each with its nearest port if one is in reach.
WITH placed AS (
    SELECT
        located.*,
        port_cells.*,
        CASE WHEN port_cells.cell IS NOT NULL THEN earth_x(located.lon, located.lat) END AS own_x,
        CASE WHEN port_cells.cell IS NOT NULL THEN earth_y(located.lon, located.lat) END AS own_y,
        CASE WHEN port_cells.cell IS NOT NULL THEN earth_z(located.lat) END AS own_z
    FROM {located}
    LEFT JOIN {port_cells}
        ON
            floor_div(located.lat + 90, $cell_deg) * $cell_columns
            + floor_div(located.lon + 180, $cell_deg) % $cell_columns = port_cells.cell
),

nearest AS (
    SELECT
        *,
        CASE
            WHEN several IS NULL
                THEN ranking_key(
                    only_no, square(only_x - own_x) + square(only_y - own_y) + square(only_z - own_z)
                )
            ELSE list_min(list_transform(
                several,
                lambda port: ranking_key(
                    port.point_no, square(port.x - own_x) + square(port.y - own_y) + square(port.z - own_z)
                )
            ))
        END AS nearest_key
    FROM placed
)

SELECT
    nearest.*,
    CASE WHEN ranked_chord_m(nearest.nearest_key) <= $reach_chord_m THEN ports.port_id END AS port_id,
    CASE
        WHEN ranked_chord_m(nearest.nearest_key) <= $reach_chord_m
            THEN arc_m(square(ranked_chord_m(nearest.nearest_key)))
    END AS port_distance_m
FROM nearest
LEFT JOIN {ports_in_area} AS ports ON ranked_no(nearest.nearest_key) = ports.point_no;
