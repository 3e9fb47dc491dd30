-- Gives the groups their ids, their ships' ids, their trips and their nearest port.
-- inputs: kept(group_no, kind, members, start_tick, end_tick, distance_m, mean_speed_kn),
--     paths(group_no, tick, lon, lat), vessels(track_no, vessel_id),
--     trips(trip_id, vessel_id, start_s, end_s, class), nearest_ports(place_no, port, port_distance_m)
-- outputs: numbered, places, group_paths, group_members, classes, groups
-- portable: no

-- step: numbered. One row per group, in order of id. Track numbers run from 1 and sort as ids do.
WITH ids AS (
    SELECT list(vessel_id ORDER BY track_no) AS by_track FROM {vessels}
),

ranked AS (
    SELECT
        row_number() OVER (ORDER BY start_tick, end_tick, kind, members) AS group_id,
        *
    FROM {kept}
)

SELECT
    ranked.group_id,
    ranked.group_no,
    ranked.kind,
    list_transform(ranked.members, lambda track_no: ids.by_track[track_no]) AS members,
    ranked.start_tick,
    ranked.end_tick,
    ranked.distance_m,
    ranked.mean_speed_kn
FROM ranked
CROSS JOIN ids
ORDER BY ranked.group_id;

-- step: group_paths. One row per group and point of its path.
SELECT
    numbered.group_id,
    utc_time(paths.tick * $step_s) AS ts,
    paths.lon,
    paths.lat
FROM {paths}
INNER JOIN {numbered} ON paths.group_no = numbered.group_no
ORDER BY numbered.group_id, paths.tick;

-- step: places. One row per group: where it formed, and its headway, which is the length of its path.
WITH legs AS (
    SELECT
        *,
        CASE
            WHEN group_id = lag(group_id) OVER presorted
                THEN great_circle_m(lag(lon) OVER presorted, lag(lat) OVER presorted, lon, lat)
        END AS leg_m
    FROM {group_paths}
    WINDOW presorted AS (PARTITION BY group_id ORDER BY ts)
)

SELECT
    group_id AS place_no,
    arg_min(lon, ts) AS lon,
    arg_min(lat, ts) AS lat,
    coalesce(sum(round(leg_m)), 0) AS headway_m
FROM legs
GROUP BY group_id;

-- step: group_members (when trips). One row per group and ship, with the ship's trip when the group formed.
-- Joining on blocks of four hours keeps the search for each trip short.
WITH blocks AS (
    SELECT
        *,
        unnest(range(floor_div(start_s, 14400), floor_div(end_s, 14400) + 1)) AS block
    FROM {trips}
),

members AS (
    SELECT
        group_id,
        start_tick * $step_s AS start_s,
        unnest(members) AS vessel_id
    FROM {numbered}
)

SELECT
    members.group_id,
    members.vessel_id,
    trips.trip_id,
    trips.class AS trip_class
FROM members
LEFT JOIN blocks AS trips
    ON
        members.vessel_id = trips.vessel_id AND floor_div(members.start_s, 14400) = trips.block
        AND members.start_s BETWEEN trips.start_s AND trips.end_s
ORDER BY members.group_id, members.vessel_id;

-- step: group_members (view, unless trips). Aligned positions belong to no trip.
SELECT
    group_id,
    unnest(members) AS vessel_id,
    CAST(NULL AS BIGINT) AS trip_id,
    CAST(NULL AS VARCHAR) AS trip_class
FROM {numbered};

-- step: classes (view). One row per group, with the classes of its members' trips.
SELECT
    group_id,
    list_sort(list(trip_class)) AS trip_classes
FROM (
    SELECT DISTINCT
        group_id,
        trip_class
    FROM {group_members}
    WHERE trip_class IS NOT NULL
) AS each_once
GROUP BY group_id;

-- step: groups. One row per group. It is open if it reaches a tick that an online run may still change. Its
-- ships travel together if they sail twice the link distance, which is further than ships that only pass
-- each other stay linked, and their middle moves nearly as far.
SELECT
    numbered.group_id,
    numbered.kind,
    numbered.members,
    len(numbered.members) AS size,
    utc_time(numbered.start_tick * $step_s) AS start_ts,
    utc_time(numbered.end_tick * $step_s) AS end_ts,
    (numbered.end_tick - numbered.start_tick) * $step_s AS duration_s,
    numbered.distance_m,
    numbered.mean_speed_kn,
    places.lon,
    places.lat,
    nearest_ports.port AS nearest_port,
    nearest_ports.port_distance_m,
    classes.trip_classes,
    coalesce(numbered.end_tick >= $open_tick, FALSE) AS is_open,
    group_pattern(numbered.kind) AS pattern,
    group_key(numbered.kind, numbered.members, numbered.start_tick * $step_s) AS key,
    places.headway_m,
    numbered.distance_m >= 2 * $link_distance_m
    AND places.headway_m >= $together_share * numbered.distance_m AS travels_together
FROM {numbered}
INNER JOIN {places} ON numbered.group_id = places.place_no
LEFT JOIN {nearest_ports} ON numbered.group_id = nearest_ports.place_no
LEFT JOIN {classes} ON numbered.group_id = classes.group_id
ORDER BY numbered.group_id;
