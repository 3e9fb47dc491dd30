-- A place that has just become final, and that the next run needs for its overlap or to measure a live group.
SELECT
    ship_numbers.vessel_id,
    placed.step,
    placed.x,
    placed.y,
    placed.z
FROM placed
INNER JOIN ship_numbers ON placed.ship_no = ship_numbers.ship_no
LEFT JOIN live_since ON ship_numbers.vessel_id = live_since.vessel_id
WHERE
    placed.step > $settled_step AND placed.step <= $next_settled_step
    AND placed.step >= least($next_first_step, live_since.start_step)
