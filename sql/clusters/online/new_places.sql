-- A ship at a step of this run's search: a new step, or one of the overlap with the run before.
SELECT * FROM placed
WHERE step > $settled_step
UNION ALL
SELECT
    ship_numbers.ship_no,
    trail.step,
    trail.x,
    trail.y,
    trail.z
FROM clusters_state.trail AS trail
INNER JOIN ship_numbers ON trail.vessel_id = ship_numbers.vessel_id
WHERE trail.step >= $first_step
