-- A position that cleaning removed, as users see it.
SELECT
    removed.reason,
    raw_ships.vessel_id,
    utc_time(removed.epoch_s) AS ts,
    removed.lon,
    removed.lat
FROM removed
INNER JOIN raw_ships ON removed.ship = raw_ships.ship
