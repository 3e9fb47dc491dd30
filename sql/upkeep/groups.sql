-- Joins the stored groups that start before the cut with those found in the recent fixes.
-- inputs: measured(start_tick, end_tick), stored_trips(trip_id, vessel_id, start_ts, end_ts, class, distance_m),
--     tracks(track_no, vessel_id), stored_groups(group_id, members, start_ts), fresh_groups(group_id),
--     fresh_paths(group_id), stored_sample(vessel_id, ts), fresh_sample(trip_id, ts), cuts(vessel_id, cut_ts)
-- outputs: spans, trips, group_members, groups, first_replaced, added_paths, kept_sample, samples
-- portable: no

-- step: spans (view). One row per group that was found. One that is too slow now may count once it has sailed on.
SELECT
    utc_time(start_tick * $step_s) AS start_ts,
    utc_time(end_tick * $step_s) AS end_ts
FROM {measured};

-- step: trips. One row per trip of all time, as `clusters` reads them.
SELECT
    stored_trips.trip_id,
    tracks.track_no,
    stored_trips.vessel_id,
    CAST(epoch(stored_trips.start_ts) AS BIGINT) AS start_s,
    CAST(epoch(stored_trips.end_ts) AS BIGINT) AS end_s,
    stored_trips.class,
    stored_trips.distance_m
FROM {stored_trips}
LEFT JOIN {tracks} ON stored_trips.vessel_id = tracks.vessel_id;

-- step: merged. One row per group of all time.
SELECT * FROM {stored_groups}
WHERE group_id <= $kept
UNION ALL
SELECT * REPLACE (group_id - $skipped + $kept AS group_id)
FROM {fresh_groups}
WHERE group_id > $skipped;

-- step: group_members. One row per group and ship. An earlier group's trip may have a new number or class.
WITH members AS (
    SELECT
        group_id,
        start_ts,
        unnest(members) AS vessel_id
    FROM {merged}
)

SELECT
    members.group_id,
    members.vessel_id,
    stored_trips.trip_id,
    stored_trips.class AS trip_class
FROM members
ASOF LEFT JOIN {stored_trips} ON members.vessel_id = stored_trips.vessel_id AND members.start_ts >= stored_trips.start_ts
ORDER BY members.group_id, members.vessel_id;

-- step: groups. The groups with those classes.
WITH classes AS (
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
    GROUP BY group_id
)

SELECT merged.* REPLACE (classes.trip_classes AS trip_classes)
FROM {merged}
LEFT JOIN classes ON merged.group_id = classes.group_id
ORDER BY merged.group_id;

-- step: first_replaced. One row: the first stored group that is made anew.
SELECT $kept + 1 AS group_id;

-- step: added_paths. The paths of the groups from that one on.
SELECT * REPLACE (group_id - $skipped + $kept AS group_id)
FROM {fresh_paths}
WHERE group_id > $skipped;

-- step: sampled_trip. One row: the trip that the stored sample shows, as it is now.
SELECT stored_trips.*
FROM {stored_trips}
SEMI JOIN (SELECT vessel_id, min(ts) AS start_ts FROM {stored_sample} GROUP BY vessel_id) AS sampled
    ON stored_trips.vessel_id = sampled.vessel_id AND stored_trips.start_ts = sampled.start_ts;

-- step: kept_sample. The stored sample, with its trip's present number.
SELECT * REPLACE ((SELECT max(sampled_trip.trip_id) FROM {sampled_trip}) AS trip_id)
FROM {stored_sample};

-- step: samples (view). One row: whether the window holds all of the chosen trip, and whether that is the trip
-- of the stored sample. A trip that may have changed starts after its ship's cut.
WITH recent_trips AS (
    SELECT stored_trips.trip_id
    FROM {stored_trips}
    SEMI JOIN {cuts} ON stored_trips.vessel_id = cuts.vessel_id AND stored_trips.start_ts >= cuts.cut_ts
)

SELECT
    EXISTS (SELECT 1 FROM {fresh_sample} SEMI JOIN recent_trips USING (trip_id)) AS is_fresh_whole,
    EXISTS (SELECT 1 FROM {sampled_trip} ANTI JOIN recent_trips USING (trip_id))
    AND NOT EXISTS (SELECT 1 FROM {fresh_sample} ANTI JOIN {sampled_trip} USING (trip_id)) AS is_stored_still_chosen;
