-- A row that is not final yet.
SELECT
    raw_ships.vessel_id,
    fixes.epoch_s,
    fixes.lon,
    fixes.lat,
    fixes.sog
FROM raw_positions AS fixes
INNER JOIN raw_ships ON fixes.ship = raw_ships.ship
WHERE fixes.epoch_s > $settled_s
