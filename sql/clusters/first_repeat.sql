-- The first ship and time that is given more than once.
SELECT
    ships.vessel_id,
    utc_time(positions.epoch_s) AS ts
FROM positions
INNER JOIN ships ON positions.ship = ships.ship
GROUP BY ships.vessel_id, positions.epoch_s
HAVING count(*) > 1
ORDER BY positions.epoch_s, ships.vessel_id
LIMIT 1
