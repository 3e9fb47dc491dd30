-- Where a ship was at a step, or at the nearest step at which it was seen.
SELECT
    earth_lon(x, y) AS lon,
    earth_lat(x, y, z) AS lat,
    utc_time(step * $step_s) AS ts
FROM placed
WHERE ship_no = $ship_no
ORDER BY abs(step - $step)
LIMIT 1
