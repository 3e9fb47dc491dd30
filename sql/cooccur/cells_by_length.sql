-- One row a position, with the column and row of its square cell.
SELECT
    moving.ship,
    moving.epoch_s,
    (moving.lon_e7 + 1800000000) // row_widths.width_e7 AS x,
    row_widths.y
FROM moving
INNER JOIN row_widths ON (moving.lat_e7 + 900000000) // $height_e7 = row_widths.y
