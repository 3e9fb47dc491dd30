-- Joins the stored groups that start before the cut with those found in the recent fixes.
-- inputs: measured(start_tick, end_tick),
--     stored_trips(trip_id, vessel_id, start_ts, end_ts, class, distance_m),
--     stored_groups(group_id, members, start_ts), fresh_groups(group_id),
--     classes(group_id, trip_classes), fresh_paths(group_id), stored_sample(vessel_id, ts),
--     fresh_sample(vessel_id, ts), chosen(trip_id, vessel_id, start_s), cuts(vessel_id, cut_ts)
-- outputs: spans, trips, merged, numbered, groups, first_replaced, added_paths, sample_trip
-- portable: no

-- step: spans (view). One row per group that was found. One that is too slow now may count once it has sailed
-- on.
SELECT
    utc_time(start_tick * $step_s) AS start_ts,
    utc_time(end_tick * $step_s) AS end_ts
FROM {measured};

-- step: trips. One row per trip of all time, as `clusters` reads them.
SELECT
    stored_trips.trip_id,
    NULL AS track_no,
    stored_trips.vessel_id,
    CAST(epoch(stored_trips.start_ts) AS BIGINT) AS start_s,
    CAST(epoch(stored_trips.end_ts) AS BIGINT) AS end_s,
    stored_trips.class,
    stored_trips.distance_m
FROM {stored_trips};

-- step: merged. One row per group of all time.
SELECT * FROM {stored_groups}
WHERE group_id <= $kept
UNION ALL
SELECT * REPLACE (group_id - $skipped + $kept AS group_id)
FROM {fresh_groups}
WHERE group_id > $skipped;

-- step: numbered (view). The same as `clusters/describe` reads them, to find each member's trip again.
-- An earlier group's trip may have a new number or class.
SELECT
    group_id,
    members,
    CAST(epoch(start_ts) AS BIGINT) // $step_s AS start_tick
FROM {merged};

-- step: groups. The groups with the classes of those trips.
SELECT merged.* REPLACE (classes.trip_classes AS trip_classes)
FROM {merged}
LEFT JOIN {classes} ON merged.group_id = classes.group_id
ORDER BY merged.group_id;

-- step: first_replaced. One row: the first stored group that is made anew.
SELECT $kept + 1 AS group_id;

-- step: added_paths. The paths of the groups from that one on.
SELECT * REPLACE (group_id - $skipped + $kept AS group_id)
FROM {fresh_paths}
WHERE group_id > $skipped;

-- step: sample_trip. The sample of the chosen trip, with its present number. It is the fresh one if the
-- window has the whole trip, or the stored one if the trip is as it was. Otherwise there is none.
WITH samples AS (
    SELECT
        *,
        TRUE AS is_fresh
    FROM {fresh_sample}
    UNION ALL
    SELECT
        *,
        FALSE AS is_fresh
    FROM {stored_sample}
)

SELECT samples.* EXCLUDE (is_fresh, start_ts) REPLACE (chosen.trip_id AS trip_id)
FROM (SELECT
    *,
    min(ts) OVER (PARTITION BY is_fresh) AS start_ts
FROM samples) AS samples
INNER JOIN {chosen} ON samples.vessel_id = chosen.vessel_id AND samples.start_ts = utc_time(chosen.start_s)
LEFT JOIN {cuts} ON chosen.vessel_id = cuts.vessel_id
WHERE samples.is_fresh = coalesce(samples.start_ts >= cuts.cut_ts, FALSE)
ORDER BY samples.is_resampled, samples.ts, samples.lon, samples.lat;
