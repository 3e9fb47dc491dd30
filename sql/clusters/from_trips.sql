-- A trip's place at a step. A run of fixes is a trip only from its third, so a step counts only if that comes
-- within two gaps: a live feed cannot wait half a day to learn what a step held.
SELECT
    ship,
    step,
    lon,
    lat
FROM trip_steps
WHERE coalesce(third_s <= step * $step_s + 2 * $max_gap_s, TRUE)
