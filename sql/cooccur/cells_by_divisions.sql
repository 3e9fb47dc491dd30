-- One row a position, with its column and row in the box. The east and north edges are in the last cells.
SELECT
    ship,
    epoch_s,
    least(
        (lon_e7 - $west_e7 + CASE WHEN lon_e7 < $west_e7 THEN 3600000000 ELSE 0 END)
        * $columns // $span_lon_e7,
        $columns - 1
    ) AS x,
    least((lat_e7 - $south_e7) * $rows // $span_lat_e7, $rows - 1) AS y
FROM moving
