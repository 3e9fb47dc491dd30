-- One row a cell of the density map that has positions. Cells are square on Mercator's projection.
WITH cells AS (
    SELECT
        floor(((lon - $lon + 540) % 360 - 180) / $cell_deg + $columns / 2) AS x,
        floor(
            ($northing - degrees(asinh(tan(radians(greatest(least(lat, $max_lat), 0 - $max_lat))))))
            / $cell_deg + $rows / 2
        ) AS y
    FROM stored_positions
)

SELECT
    CAST(x AS INTEGER) AS x,
    CAST(y AS INTEGER) AS y,
    count(*) AS positions
FROM cells
WHERE x >= 0 AND x < $columns AND y >= 0 AND y < $rows
GROUP BY ALL
