-- A row of `located` with its nearest port and the straight line to it, which are right if that is in reach.
-- The least of (millimetres, port) is found as one number.
WITH placed AS (
    SELECT
        located.*,
        port_cells.nearby,
        CASE WHEN port_cells.nearby IS NOT NULL THEN earth_x(located.lon, located.lat) END AS own_x,
        CASE WHEN port_cells.nearby IS NOT NULL THEN earth_y(located.lon, located.lat) END AS own_y,
        CASE WHEN port_cells.nearby IS NOT NULL THEN earth_z(located.lat) END AS own_z
    FROM located
    LEFT JOIN port_cells
        ON
            floor_div(located.lat + 90, $cell_deg) * $cell_columns
            + floor_div(located.lon + 180, $cell_deg) % $cell_columns = port_cells.cell
),

nearest AS (
    SELECT
        *,
        list_min(list_transform(
            nearby,
            lambda port: port.port_no + 16777216 * CAST(floor(
                1000 * sqrt(square(port.x - own_x) + square(port.y - own_y) + square(port.z - own_z))
            ) AS BIGINT)
        )) AS nearest_key
    FROM placed
)

SELECT
    *,
    CAST(nearest_key % 16777216 AS INTEGER) AS port_no,
    (nearest_key // 16777216) / 1e3 AS port_chord_m
FROM nearest
