-- A group with the median distance that its members sailed while it lasted, so that one ship passing a
-- mooring does not set it in motion. A member's distance is the difference of two odometer readings. Hops are
-- first added up between the steps where a reading is wanted, marked by one bit each, so that the running sum
-- has few rows.
WITH members AS NOT MATERIALIZED (
    SELECT
        group_no,
        start_step,
        end_step,
        unnest(members) AS ship_no
    FROM found
),

ends AS (
    SELECT
        ship_no,
        start_step AS step
    FROM members
    UNION ALL
    SELECT
        ship_no,
        end_step AS step
    FROM members
),

marks AS (
    SELECT
        ship_no,
        step >> 5 AS block,
        bit_or(CAST(1 AS BIGINT) << (step & 31)) AS bits
    FROM ends
    GROUP BY ALL
),

stretches AS (
    SELECT
        hops.ship_no,
        max(hops.step) AS step,
        CAST(sum(hops.hop_mm) AS BIGINT) AS stretch_mm
    FROM step_hops AS hops
    LEFT JOIN marks ON hops.ship_no = marks.ship_no AND hops.step >> 5 = marks.block
    GROUP BY
        hops.ship_no, hops.step >> 5, bit_count(marks.bits & ((CAST(1 AS BIGINT) << (hops.step & 31)) - 1))
),

odometers AS MATERIALIZED (
    SELECT
        ship_step(ship_no, step) AS reading,
        CAST(sum(stretch_mm) OVER (PARTITION BY ship_no ORDER BY step ROWS UNBOUNDED PRECEDING) AS BIGINT)
            AS odometer_mm
    FROM stretches
),

medians AS (
    SELECT
        members.group_no,
        median(at_end.odometer_mm - at_start.odometer_mm) AS sailed_mm
    FROM members
    INNER JOIN odometers AS at_start ON ship_step(members.ship_no, members.start_step) = at_start.reading
    INNER JOIN odometers AS at_end ON ship_step(members.ship_no, members.end_step) = at_end.reading
    GROUP BY members.group_no
),

distances AS (
    SELECT
        found.*,
        len(found.members) AS size,
        (found.end_step - found.start_step) * $step_s AS duration_s,
        floor(medians.sailed_mm) / 1e3 AS distance_m
    FROM found
    INNER JOIN medians ON found.group_no = medians.group_no
)

SELECT
    *,
    distance_m / nullif(duration_s, 0) / $knot_m_per_s AS mean_speed_kn
FROM distances
