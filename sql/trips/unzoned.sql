-- A position, taken to be at sea.
SELECT
    ship,
    epoch_s,
    lon,
    lat,
    0 AS port_and_zone
FROM positions
