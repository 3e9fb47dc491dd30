-- A long enough meeting, with the middle of its places and the median speed of its faster ship.
WITH sides AS (
    SELECT
        *,
        unnest([ship_a, ship_b]) AS ship_no
    FROM meeting_steps
),

hops AS (
    SELECT
        sides.*,
        placed.x,
        placed.y,
        placed.z,
        sqrt(
            square(placed.x - lag(placed.x) OVER side) + square(placed.y - lag(placed.y) OVER side)
            + square(placed.z - lag(placed.z) OVER side)
        ) AS hop_m
    FROM sides
    INNER JOIN placed ON sides.ship_no = placed.ship_no AND sides.step = placed.step
    WINDOW side AS (PARTITION BY sides.ship_a, sides.ship_b, sides.meeting, sides.ship_no ORDER BY sides.step)
),

by_ship AS (
    SELECT
        ship_a,
        ship_b,
        min(step) AS start_step,
        max(step) AS end_step,
        median(hop_m) AS hop_m,
        median(sqrt(apart_m2)) AS apart_m,
        -- Whole centimetres add up the same in any order.
        sum(CAST(floor(x * 100) AS INTEGER)) AS x,
        sum(CAST(floor(y * 100) AS INTEGER)) AS y,
        sum(CAST(floor(z * 100) AS INTEGER)) AS z
    FROM hops
    GROUP BY ship_a, ship_b, meeting, ship_no
)

SELECT
    row_number() OVER (ORDER BY start_step, ship_a, ship_b) AS place_no,
    ship_a,
    ship_b,
    start_step,
    end_step,
    round(earth_lon(sum(x), sum(y)), 6) AS lon,
    round(earth_lat(CAST(sum(x) AS DOUBLE), CAST(sum(y) AS DOUBLE), sum(z)), 6) AS lat,
    round(arc_m(square(max(apart_m))), 1) AS median_distance_m,
    max(hop_m) / $step_s / $knot_m_per_s AS median_speed_kn
FROM by_ship
GROUP BY ship_a, ship_b, start_step, end_step
