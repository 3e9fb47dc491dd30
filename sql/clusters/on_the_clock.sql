-- A position that is said to be on the clock already.
SELECT
    ship,
    floor_div(epoch_s, $step_s) AS step,
    lon,
    lat
FROM positions
