-- Completes what `trips` found in the recent fixes with its stored results. Each output stands alone.
-- inputs: stored_stops(vessel_id, start_ts, end_ts, lon, lat),
--     found_stops(track_no, start_s, end_s, lon, lat), tracks(track_no, vessel_id), cuts(vessel_id, cut_ts),
--     merged_trips(row_id, new_id, is_fresh), stored_trips(trip_id), stored_rows(trip_id),
--     fresh_rows(trip_id), stored_vessels(vessel_id, station), fresh_vessels(vessel_id, station),
--     stored_ports, fresh_ports
-- outputs: all_stops, changed_trips, first_renumbered, added_rows, vessels, new_shared_ids, changes_the_past
-- portable: no

-- step: all_stops (view). One row per stop of all time, as the search for harbours reads them.
WITH both_sides AS (
    SELECT
        stored_stops.vessel_id,
        CAST(epoch(stored_stops.start_ts) AS BIGINT) AS start_s,
        CAST(epoch(stored_stops.end_ts) AS BIGINT) AS end_s,
        stored_stops.lon,
        stored_stops.lat
    FROM {stored_stops}
    ANTI JOIN {cuts} ON stored_stops.vessel_id = cuts.vessel_id AND stored_stops.start_ts >= cuts.cut_ts
    UNION ALL
    SELECT
        tracks.vessel_id,
        found_stops.start_s,
        found_stops.end_s,
        found_stops.lon,
        found_stops.lat
    FROM {found_stops}
    INNER JOIN {tracks} ON found_stops.track_no = tracks.track_no
    SEMI JOIN {cuts} ON tracks.vessel_id = cuts.vessel_id AND utc_time(found_stops.start_s) >= cuts.cut_ts
)

SELECT
    dense_rank() OVER (ORDER BY vessel_id) AS track_no,
    * EXCLUDE (vessel_id)
FROM both_sides;

-- step: changed_trips. One row per stored trip that is made anew or gets another number.
SELECT trip_id FROM {stored_trips}
EXCEPT
SELECT row_id FROM {merged_trips}
WHERE NOT is_fresh AND row_id = new_id;

-- step: first_renumbered (view). One row: the first stored trip that stays but gets another number, if any.
SELECT min(row_id) AS trip_id
FROM {merged_trips}
WHERE NOT is_fresh AND row_id <> new_id;

-- step: added_rows. The rows of `positions` or `resampled` that take the place of those trips' rows.
SELECT stored_rows.* REPLACE (merged_trips.new_id AS trip_id)
FROM {stored_rows}
INNER JOIN {merged_trips} ON stored_rows.trip_id = merged_trips.row_id
WHERE
    stored_rows.trip_id >= CAST($first_renumbered_id AS BIGINT)
    AND NOT merged_trips.is_fresh AND merged_trips.row_id <> merged_trips.new_id
UNION ALL
SELECT fresh_rows.* REPLACE (merged_trips.new_id AS trip_id)
FROM {fresh_rows}
INNER JOIN {merged_trips} ON fresh_rows.trip_id = merged_trips.row_id
WHERE merged_trips.is_fresh
ORDER BY vessel_id, ts;

-- step: vessels. One row per track of all time.
SELECT * FROM {fresh_vessels}
UNION ALL
SELECT stored_vessels.*
FROM {stored_vessels}
ANTI JOIN {cuts} ON stored_vessels.vessel_id = cuts.vessel_id
ORDER BY vessel_id;

-- step: new_shared_ids (view). One row per id that seems to have a second ship, but was not read whole.
SELECT DISTINCT regexp_replace(tracks.vessel_id, '#\d+$', '') AS vessel_id
FROM {tracks}
ANTI JOIN {cuts} ON tracks.vessel_id = cuts.vessel_id;

-- step: changes_the_past (view). One row: whether there are other ports now, or an id is another kind of
-- station.
SELECT
    EXISTS (
        SELECT * FROM {fresh_ports}
        EXCEPT
        SELECT * FROM {stored_ports}
    )
    OR EXISTS (
        SELECT * FROM {stored_ports}
        EXCEPT
        SELECT * FROM {fresh_ports}
    )
    OR EXISTS (
        SELECT 1 FROM {stored_vessels}
        INNER JOIN {cuts} ON stored_vessels.vessel_id = cuts.vessel_id
        LEFT JOIN {fresh_vessels} ON stored_vessels.vessel_id = fresh_vessels.vessel_id
        WHERE stored_vessels.station IS DISTINCT FROM fresh_vessels.station
    ) AS changes_the_past;
