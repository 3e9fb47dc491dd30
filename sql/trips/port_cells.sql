-- A cell of a grid of degrees, with the ports that may be the nearest one in reach of a point in it.
-- Most cells have just one, and then no list, which is slow to join.
WITH cell_rows AS (
    SELECT
        *,
        unnest(range(
            floor_div(lat + 90 - $reach_deg, $cell_deg), floor_div(lat + 90 + $reach_deg, $cell_deg) + 1
        )) AS cell_row
    FROM ports_in_area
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
        port_no,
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
        port_no,
        x,
        y,
        z
    FROM measured
    WHERE centre_m <= $reach_m + $cell_diagonal_m / 2
    QUALIFY centre_m <= min(centre_m) OVER (PARTITION BY cell) + $cell_diagonal_m
)

SELECT
    cell,
    min(port_no) AS only_no,
    min(x) AS only_x,
    min(y) AS only_y,
    min(z) AS only_z,
    CASE WHEN count(*) > 1 THEN list({ 'port_no': port_no, 'x': x, 'y': y, 'z': z }) END AS several
FROM contenders
GROUP BY cell
