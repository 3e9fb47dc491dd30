-- A stay in a port or anchorage, from its first fix to its last.
SELECT
    ships.vessel_id,
    runs.port,
    utc_time(runs.start_s) AS start_ts,
    utc_time(runs.end_s) AS end_ts,
    runs.n_positions
FROM runs
INNER JOIN ships ON runs.ship = ships.ship
WHERE runs.in_port
ORDER BY runs.start_s, ships.vessel_id, runs.first_fix_no
