-- One row a row of square cells, which take more degrees of longitude towards the poles.
SELECT
    grid_rows.y,
    CAST(floor(
        $height_e7 / greatest(cos(radians((grid_rows.y + 0.5) * $height_e7 / 1e7 - 90)), 1e-6)
    ) AS BIGINT) AS width_e7
FROM range($rows) AS grid_rows (y)
