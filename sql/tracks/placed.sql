-- A ship at a step of the clock, in metres from the Earth's centre.
SELECT
    ship_numbers.ship_no,
    aligned.step,
    earth_x(aligned.lon, aligned.lat) AS x,
    earth_y(aligned.lon, aligned.lat) AS y,
    earth_z(aligned.lat) AS z
FROM aligned
INNER JOIN ship_numbers ON aligned.ship = ship_numbers.ship
