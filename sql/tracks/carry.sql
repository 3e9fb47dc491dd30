-- Makes what an online run hands to the next, and says which of its trips and rejects are final.
-- Cleaning is final before $next_cleaned_s, and trips are final up to $settled_s.
-- inputs: sorted(ship_no, epoch_s, lon, lat, sog), ordered(ship_no, epoch_s, lon, lat, sog),
--     stations(ship_no, vessel_id), known_ships, seen(ship_no), removed(reason, vessel_id, epoch_s, lon,
--     lat), fixes(track_no, fix_no, epoch_s, lon, lat, sog), vessels(track_no, vessel_id, shared_id,
--     transmitter_no), checkpoints(track_no, fix_no, epoch_s), stops(track_no, first_fix_no, last_fix_no,
--     lon, lat), stretches(track_no, first_fix_no, last_fix_no, is_from_port, start_s, n_positions),
--     trips(track_no, last_fix_no), earlier_stays(track_no, fix_no), ticks(tick)
-- outputs: waiting, ships, last_seen, tracks, recent_fixes, progress, new_trips, new_removed, new_ticks
-- portable: no

-- step: waiting. One row per position that is not final, and the two fixes before those, which give context.
WITH context AS (
    SELECT * FROM {ordered}
    WHERE epoch_s < $next_cleaned_s
    QUALIFY row_number() OVER (PARTITION BY ship_no ORDER BY epoch_s DESC, lon DESC, lat DESC) <= 2
)

SELECT
    stations.vessel_id,
    unsettled.epoch_s,
    unsettled.lon,
    unsettled.lat,
    unsettled.sog
FROM (
    SELECT * FROM {sorted} WHERE epoch_s >= $next_cleaned_s
    UNION ALL
    SELECT * FROM context
) AS unsettled
INNER JOIN {stations} ON unsettled.ship_no = stations.ship_no;

-- step: ships. One row per id that has said anything of itself.
SELECT * EXCLUDE (ship) FROM {known_ships}
WHERE coalesce(name, imo, ship_type, station_type) IS NOT NULL;

-- step: last_seen. One row per transmitter of an id that is shared or in a burst of noise.
SELECT
    stations.vessel_id AS shared_id,
    seen.* EXCLUDE (ship_no)
FROM {seen}
INNER JOIN {stations} ON seen.ship_no = stations.ship_no;

-- step: last_fixes. One row per track: its last final fix.
SELECT * FROM {fixes}
WHERE epoch_s <= $settled_s
QUALIFY row_number() OVER (PARTITION BY track_no ORDER BY fix_no DESC) = 1;

-- step: tracks. One row per track, with that fix and its trip so far. `track_no` counts within the id.
SELECT
    vessels.shared_id,
    vessels.transmitter_no AS track_no,
    vessels.vessel_id,
    last_fixes.epoch_s,
    last_fixes.lon,
    last_fixes.lat,
    stretches.track_no IS NULL AS in_port,
    stretches.is_from_port,
    stretches.start_s,
    stretches.n_positions - (stretches.last_fix_no - last_fixes.fix_no) AS n_positions,
    last_fixes.fix_no
FROM {last_fixes}
INNER JOIN {vessels} ON last_fixes.track_no = vessels.track_no
LEFT JOIN {stretches}
    ON
        last_fixes.track_no = stretches.track_no
        AND last_fixes.fix_no BETWEEN stretches.first_fix_no AND stretches.last_fix_no;

-- step: tracks (when stops). With the place of the stop that the fix is in.
SELECT
    tracks.* EXCLUDE (fix_no),
    stops.lon AS stop_lon,
    stops.lat AS stop_lat
FROM {tracks}
INNER JOIN {vessels} ON tracks.vessel_id = vessels.vessel_id
LEFT JOIN {stops}
    ON
        vessels.track_no = stops.track_no
        AND tracks.fix_no BETWEEN stops.first_fix_no + 1 AND stops.last_fix_no;

-- step: tracks (unless stops).
SELECT * EXCLUDE (fix_no) FROM {tracks};

-- step: oldest_needed (view, when stops). To know whether the last final fix is in a stop, the next run needs
-- the time of a stop before it, and the checkpoints that those fixes are compared with.
SELECT
    checkpoints.track_no,
    checkpoints.fix_no
FROM {checkpoints}
INNER JOIN {last_fixes}
    ON checkpoints.track_no = last_fixes.track_no AND checkpoints.epoch_s < last_fixes.epoch_s - $min_stop_s
QUALIFY row_number() OVER (PARTITION BY checkpoints.track_no ORDER BY checkpoints.fix_no DESC) = 12;

-- step: oldest_needed (view, unless stops).
SELECT
    track_no,
    fix_no
FROM {last_fixes};

-- step: recent_fixes. One row per cleaned fix that the next run needs again.
SELECT
    vessels.vessel_id,
    fixes.epoch_s,
    fixes.lon,
    fixes.lat,
    fixes.sog
FROM {fixes}
INNER JOIN {vessels} ON fixes.track_no = vessels.track_no
LEFT JOIN {oldest_needed} ON fixes.track_no = oldest_needed.track_no
WHERE fixes.epoch_s < $next_cleaned_s AND coalesce(fixes.fix_no >= oldest_needed.fix_no, TRUE);

-- step: progress. One row.
SELECT CAST($next_cleaned_s AS BIGINT) AS cleaned_s;

-- step: new_trips. One row per trip that was not final before. It is now if a later fix of its track is.
SELECT
    trips.*,
    coalesce(trips.last_fix_no < last_fixes.fix_no, FALSE) AS is_final
FROM {trips}
LEFT JOIN {last_fixes} ON trips.track_no = last_fixes.track_no
LEFT JOIN {earlier_stays} ON trips.track_no = earlier_stays.track_no
WHERE coalesce(trips.last_fix_no >= earlier_stays.fix_no, TRUE);

-- step: new_removed. One row per position that this run removed. What shows in the row alone is final at
-- once.
SELECT
    reason,
    vessel_id,
    utc_time(epoch_s) AS ts,
    lon,
    lat,
    epoch_s < $next_cleaned_s OR reason IN ('position at (0, 0)', 'not a ship') AS is_final
FROM {removed}
WHERE epoch_s >= $cleaned_s OR reason IN ('position at (0, 0)', 'not a ship');

-- step: new_ticks (view). The ticks that were not final before.
SELECT * FROM {ticks}
WHERE tick * $step_s > $earlier_s;
