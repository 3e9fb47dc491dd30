-- A row of `located` with its nearest port and the straight line to it, which are right if that is in reach.
WITH placed AS (
    SELECT
        located.*,
        port_cells.*,
        CASE WHEN port_cells.cell IS NOT NULL THEN earth_x(located.lon, located.lat) END AS own_x,
        CASE WHEN port_cells.cell IS NOT NULL THEN earth_y(located.lon, located.lat) END AS own_y,
        CASE WHEN port_cells.cell IS NOT NULL THEN earth_z(located.lat) END AS own_z
    FROM located
    LEFT JOIN port_cells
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
                    port.port_no, square(port.x - own_x) + square(port.y - own_y) + square(port.z - own_z)
                )
            ))
        END AS nearest_key
    FROM placed
)

SELECT
    *,
    ranked_no(nearest_key) AS port_no,
    ranked_chord_m(nearest_key) AS port_chord_m
FROM nearest
