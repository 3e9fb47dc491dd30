-- The middle of a group at a step: at its first and last, and evenly between them, about once in each
-- distance that links two ships.
WITH counted AS (
    SELECT
        group_no,
        members,
        start_step,
        end_step,
        least(end_step - start_step, $most_legs, 1 + floor_div(distance_m, $distance_m)) AS legs
    FROM wanted
),

moments AS (
    SELECT
        group_no,
        members,
        start_step + (end_step - start_step) * leg // greatest(legs, 1) AS step
    FROM (
        SELECT
            *,
            unnest(range(0, legs + 1)) AS leg
        FROM counted
    ) AS every_leg
),

member_moments AS (
    SELECT
        group_no,
        step,
        unnest(members) AS ship_no
    FROM moments
),

middles AS (
    SELECT
        moments.group_no,
        moments.step,
        -- Whole centimetres add up the same in any order.
        avg(CAST(floor(trail.x * 100) AS INTEGER)) AS x,
        avg(CAST(floor(trail.y * 100) AS INTEGER)) AS y,
        avg(CAST(floor(trail.z * 100) AS INTEGER)) AS z
    FROM member_moments AS moments
    INNER JOIN trail ON ship_step(moments.ship_no, moments.step) = ship_step(trail.ship_no, trail.step)
    GROUP BY moments.group_no, moments.step
)

SELECT
    group_no,
    step,
    round(earth_lon(x, y), 6) AS lon,
    round(earth_lat(x, y, z), 6) AS lat
FROM middles
