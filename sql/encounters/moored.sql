-- A meeting of two ships that lie still by the shore: neighbours in a harbour too small to be known.
WITH still AS (
    SELECT
        place_no,
        lon,
        lat,
        least(179, $shore_deg / cos(radians(least(abs(lat) + $shore_deg, 89.9)))) AS reach_lon,
        unnest(range(
            floor_div(lat + 90 - $shore_deg, 0.02), floor_div(lat + 90 + $shore_deg, 0.02) + 2
        )) AS cell_row
    FROM meetings
    WHERE median_speed_kn < $still_kn AND $shore_m > 0
),

around AS (
    SELECT
        *,
        unnest(range(
            floor_div(lon + 180 - reach_lon, 0.02), floor_div(lon + 180 + reach_lon, 0.02) + 2
        )) AS cell_column
    FROM still
)

SELECT DISTINCT around.place_no
FROM around
INNER JOIN read_parquet($shoreline) AS shore
    ON around.cell_row * 18000 + (around.cell_column + 18000) % 18000 = shore.cell
WHERE
    great_circle_m(around.lon, around.lat, (around.cell_column / 50 - 180), (around.cell_row / 50 - 90))
    < $shore_m
