-- Measures how far each group sailed, and along what path.
-- inputs: found(group_no, kind, distance_no, members, start_tick, end_tick), points(track_no, tick, x, y, z)
-- outputs: measured, wanted, kept, slow_totals, paths
-- portable: yes

-- step: memberships (view). One row per group and member.
SELECT
    group_no,
    start_tick,
    end_tick,
    unnest(members) AS track_no
FROM {found};

-- step: member_points (view). The points of each track, from the start of its first group to the end of its
-- last.
WITH spans AS (
    SELECT
        track_no,
        min(start_tick) AS start_tick,
        max(end_tick) AS end_tick
    FROM {memberships}
    GROUP BY track_no
)

SELECT points.*
FROM {points}
INNER JOIN spans
    ON points.track_no = spans.track_no AND points.tick BETWEEN spans.start_tick AND spans.end_tick
WHERE points.tick BETWEEN $first_tick AND $last_tick;

-- step: segments (view). One row per point, with the millimetres sailed since the tick before. Whole numbers
-- give the same sum in any order.
SELECT
    track_no,
    tick,
    CASE
        WHEN lag(tick) OVER track = tick - 1
            THEN
                CAST(floor(1000 * sqrt(
                    chord_m2(x, y, z, lag(x) OVER track, lag(y) OVER track, lag(z) OVER track)
                ) + 0.5e0) AS BIGINT)
        ELSE 0
    END AS segment_mm
FROM {member_points}
WINDOW track AS (PARTITION BY track_no ORDER BY tick);

-- step: odometers. The distance that a track has sailed so far, at each tick where one of its groups starts
-- or ends. A bitmap marks those ticks, and the segments between two marks are added up before the running
-- sum.
WITH ends AS (
    SELECT
        track_no,
        start_tick AS tick
    FROM {memberships}
    UNION ALL
    SELECT
        track_no,
        end_tick AS tick
    FROM {memberships}
),

marks AS (
    SELECT
        track_no,
        tick >> 5 AS block,
        bit_or(CAST(1 AS BIGINT) << (tick & 31)) AS bits
    FROM ends
    GROUP BY ALL
),

stretches AS (
    SELECT
        segments.track_no,
        max(segments.tick) AS tick,
        CAST(sum(segments.segment_mm) AS BIGINT) AS stretch_mm
    FROM {segments}
    LEFT JOIN marks ON segments.track_no = marks.track_no AND segments.tick >> 5 = marks.block
    GROUP BY
        segments.track_no,
        segments.tick >> 5,
        bit_count(marks.bits & ((CAST(1 AS BIGINT) << (segments.tick & 31)) - 1))
)

SELECT
    point_key(track_no, tick) AS point,
    CAST(sum(stretch_mm) OVER (PARTITION BY track_no ORDER BY tick ROWS UNBOUNDED PRECEDING) AS BIGINT)
        AS odometer_mm
FROM stretches;

-- step: measured. One row per group, with the median distance that its members sailed while it lasted. With
-- the median, one ship that passes a mooring does not make the moored ships a moving group.
WITH medians AS (
    SELECT
        memberships.group_no,
        floor(median(at_end.odometer_mm - at_start.odometer_mm)) / 1e3 AS distance_m
    FROM {memberships}
    INNER JOIN {odometers} AS at_start
        ON point_key(memberships.track_no, memberships.start_tick) = at_start.point
    INNER JOIN {odometers} AS at_end ON point_key(memberships.track_no, memberships.end_tick) = at_end.point
    GROUP BY memberships.group_no
)

SELECT
    found.*,
    len(found.members) AS size,
    (found.end_tick - found.start_tick) * $step_s AS duration_s,
    medians.distance_m,
    medians.distance_m / nullif((found.end_tick - found.start_tick) * $step_s, 0) / $knot_m_per_s
        AS mean_speed_kn
FROM {found}
INNER JOIN medians ON found.group_no = medians.group_no;

-- step: wanted (view). The groups that meet the run's own thresholds, where the search was wider.
SELECT * FROM {measured}
WHERE
    list_contains($kinds, kind) AND distance_no = $distance_no AND size >= $min_size
    AND duration_s >= $min_duration_s;

-- step: kept (view). Those that are fast enough too.
SELECT * FROM {wanted}
WHERE coalesce(mean_speed_kn, 0) >= $min_speed_kn;

-- step: slow_totals (view). One row: the number of the others, and the speed of the fastest of them.
SELECT
    count(*) AS slow_groups,
    max(coalesce(mean_speed_kn, 0)) AS fastest_slow_kn
FROM {wanted}
WHERE coalesce(mean_speed_kn, 0) < $min_speed_kn;

-- step: paths. The middle of each kept group at its first and last tick, and at even times between them,
-- about once in each distance that links two ships.
WITH counted AS (
    SELECT
        group_no,
        members,
        start_tick,
        end_tick,
        least(end_tick - start_tick, $most_legs, 1 + floor_div(distance_m, $link_distance_m)) AS legs
    FROM {kept}
),

waypoints AS (
    SELECT
        group_no,
        members,
        start_tick + (end_tick - start_tick) * leg // greatest(legs, 1) AS tick
    FROM (
        SELECT
            *,
            unnest(range(0, legs + 1)) AS leg
        FROM counted
    ) AS every_leg
),

member_waypoints AS (
    SELECT
        group_no,
        tick,
        unnest(members) AS track_no
    FROM waypoints
),

-- Whole centimetres give the same sum in any order.
centimetres AS (
    SELECT
        point_key(track_no, tick) AS point,
        CAST(floor(x * 100) AS INTEGER) AS x,
        CAST(floor(y * 100) AS INTEGER) AS y,
        CAST(floor(z * 100) AS INTEGER) AS z
    FROM {member_points}
),

middles AS (
    SELECT
        waypoints.group_no,
        waypoints.tick,
        avg(centimetres.x) AS x,
        avg(centimetres.y) AS y,
        avg(centimetres.z) AS z
    FROM member_waypoints AS waypoints
    INNER JOIN centimetres ON point_key(waypoints.track_no, waypoints.tick) = centimetres.point
    GROUP BY waypoints.group_no, waypoints.tick
)

SELECT
    group_no,
    tick,
    round(earth_lon(x, y), 6) AS lon,
    round(earth_lat(x, y, z), 6) AS lat
FROM middles;
