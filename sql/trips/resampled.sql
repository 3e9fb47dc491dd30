-- A trip's place at a step of the clock.
SELECT
    steps.trip_id,
    trips.vessel_id,
    utc_time(steps.step * $step_s) AS ts,
    steps.lon,
    steps.lat
FROM trip_steps AS steps
INNER JOIN numbered_trips AS trips ON steps.trip_id = trips.trip_id
ORDER BY steps.trip_id, steps.step
