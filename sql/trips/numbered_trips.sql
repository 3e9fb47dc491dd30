-- A trip with its id, and the time of the third fix, which makes it one. That is NULL if an earlier run saw
-- it.
SELECT
    row_number() OVER (ORDER BY runs.start_s, ships.vessel_id, runs.first_fix_no) AS trip_id,
    ships.vessel_id,
    runs.*,
    fixes.epoch_s AS third_s
FROM runs
INNER JOIN ships ON runs.ship = ships.ship
LEFT JOIN fixes ON runs.ship = fixes.ship AND runs.last_fix_no - runs.n_positions + 3 = fixes.fix_no
WHERE runs.class IS NOT NULL
