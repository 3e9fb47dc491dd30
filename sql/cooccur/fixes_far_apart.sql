-- One row: whether most fixes of moving ships lie further than a cell from the one before.
SELECT coalesce(2 * count(*) FILTER (WHERE hop_m > $cell_m) > count(hop_m), FALSE)
FROM positions
WHERE speed_kn >= $moving_kn
