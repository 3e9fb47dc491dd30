-- One row a position, with the column and row of its cell.
SELECT
    ship,
    epoch_s,
    (lon_e7 + 1800000000) // $width_e7 AS x,
    (lat_e7 + 900000000) // $height_e7 AS y
FROM moving
