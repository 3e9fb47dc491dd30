-- A row that the next run must see again: one that is not final, or that may be a witness for one.
WITH oldest AS (
    SELECT
        ship,
        coalesce(max(CASE WHEN epoch_s < $settled_s - $look_ahead_s THEN second_no END), 0) - 4 AS second_no
    FROM hops
    GROUP BY ship
)

SELECT
    raw_ships.vessel_id,
    hops.epoch_s,
    hops.lon,
    hops.lat,
    hops.sog
FROM hops
INNER JOIN oldest ON hops.ship = oldest.ship AND hops.second_no >= oldest.second_no
INNER JOIN raw_ships ON hops.ship = raw_ships.ship
