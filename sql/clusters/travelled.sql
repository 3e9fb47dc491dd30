-- A group with the mean distance that its members sailed while it lasted.
WITH ends AS (
    SELECT
        group_no,
        start_step AS step,
        -1 AS sign,
        unnest(members) AS ship_no
    FROM found
    UNION ALL
    SELECT
        group_no,
        end_step AS step,
        1 AS sign,
        unnest(members) AS ship_no
    FROM found
),

sums AS (
    SELECT
        ends.group_no,
        sum(ends.sign * odometers.odometer_mm) AS total_mm
    FROM ends
    INNER JOIN odometers ON ends.ship_no = odometers.ship_no AND ends.step = odometers.step
    GROUP BY ends.group_no
),

distances AS (
    SELECT
        found.*,
        len(found.members) AS size,
        (found.end_step - found.start_step) * $step_s AS duration_s,
        round(sums.total_mm / len(found.members)) / 1e3 AS distance_m
    FROM found
    INNER JOIN sums ON found.group_no = sums.group_no
)

SELECT
    *,
    distance_m / nullif(duration_s, 0) / $knot_m_per_s AS mean_speed_kn
FROM distances
