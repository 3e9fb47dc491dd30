-- Packs measured groups into the rows that a state keeps, and unpacks them for the stages of a batch run.
-- inputs: measured(group_no, kind, members, start_tick, end_tick, distance_m, mean_speed_kn),
--     measured_paths(group_no, tick, lon, lat), numbered_vessels(track_no, vessel_id),
--     all_groups(kind, members, start_tick, end_tick, distance_m, mean_speed_kn, path),
--     all_trips(vessel_id, start_s, end_s, class)
-- outputs: packed, fast_enough, for_events, vessels, kept, paths, trips
-- portable: no

-- step: packed. One row per measured group, with its members' ids and its path.
WITH ids AS (
    SELECT list(vessel_id ORDER BY track_no) AS by_track FROM {numbered_vessels}
),

lists AS (
    SELECT
        group_no,
        list_sort(list({ 'tick': tick, 'lon': lon, 'lat': lat })) AS path
    FROM {measured_paths}
    GROUP BY group_no
)

SELECT
    measured.group_no,
    measured.kind,
    list_transform(measured.members, lambda track_no: ids.by_track[track_no]) AS members,
    measured.start_tick,
    measured.end_tick,
    measured.distance_m,
    measured.mean_speed_kn,
    lists.path
FROM {measured}
INNER JOIN lists ON measured.group_no = lists.group_no
CROSS JOIN ids;

-- step: fast_enough. The packed groups in a range of numbers that reach the minimum speed.
SELECT * EXCLUDE (group_no) FROM {packed}
WHERE group_no >= $first_no AND group_no < $stop_no AND coalesce(mean_speed_kn, 0) >= $min_speed_kn;

-- step: for_events (view). What an event says of each packed group. Its place is where it was last.
SELECT
    group_key(kind, members, start_tick * $step_s) AS key,
    group_pattern(kind) AS pattern,
    kind,
    members,
    start_tick,
    end_tick,
    distance_m,
    mean_speed_kn,
    path[-1].lon AS lon,
    path[-1].lat AS lat
FROM {packed}
ORDER BY group_no;

-- step: numbered. One row per group so far: those that have ended for good, and those that may still change.
SELECT
    row_number() OVER () AS group_no,
    *
FROM {all_groups};

-- step: vessels. One row per ship in any of them, with a number that sorts as its id does.
SELECT
    CAST(row_number() OVER (ORDER BY vessel_id) AS INTEGER) AS track_no,
    vessel_id
FROM (SELECT DISTINCT unnest(members) AS vessel_id FROM {numbered}) AS each_once;

-- step: kept (view). The groups, with those numbers for their members.
WITH numbers AS (
    SELECT map(list(vessel_id), list(track_no)) AS by_id FROM {vessels}
)

SELECT
    numbered.* EXCLUDE (members, path),
    list_transform(numbered.members, lambda vessel_id: numbers.by_id[vessel_id]) AS members
FROM {numbered}
CROSS JOIN numbers;

-- step: paths (view). One row per group and point of its path.
WITH points AS (
    SELECT
        group_no,
        unnest(path) AS point
    FROM {numbered}
)

SELECT
    group_no,
    point.tick,
    point.lon,
    point.lat
FROM points;

-- step: trips. One row per trip so far, with the id that a batch run would give it.
SELECT
    row_number() OVER (ORDER BY start_s, vessel_id, end_s) AS trip_id,
    *
FROM {all_trips};
