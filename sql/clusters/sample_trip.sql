-- Shows one trip before and after resampling, as in Figure 3 of the EvolvingClusters paper.
-- inputs: trips(trip_id, track_no, vessel_id, start_s, end_s, distance_m),
--     fixes(track_no, epoch_s, lon, lat), points(track_no, tick, x, y, z)
-- outputs: chosen, sample_trip
-- portable: yes

-- step: chosen. One row: the trip that went furthest, among those with few enough ticks to be drawn.
SELECT
    trip_id,
    track_no,
    vessel_id,
    start_s,
    least(end_s, start_s + $most_ticks * $step_s) AS last_s
FROM {trips}
ORDER BY end_s - start_s > $most_ticks * $step_s ASC, distance_m DESC, trip_id ASC
LIMIT 1;

-- step: sample_trip. One row per fix of that trip, and one per tick.
SELECT
    chosen.trip_id,
    chosen.vessel_id,
    FALSE AS is_resampled,
    utc_time(fixes.epoch_s) AS ts,
    round(fixes.lon, 6) AS lon,
    round(fixes.lat, 6) AS lat
FROM {fixes}
INNER JOIN {chosen}
    ON fixes.track_no = chosen.track_no AND fixes.epoch_s BETWEEN chosen.start_s AND chosen.last_s
UNION ALL
SELECT
    chosen.trip_id,
    chosen.vessel_id,
    TRUE AS is_resampled,
    utc_time(points.tick * $step_s) AS ts,
    round(earth_lon(points.x, points.y), 6) AS lon,
    round(earth_lat(points.x, points.y, points.z), 6) AS lat
FROM {points}
INNER JOIN {chosen}
    ON points.track_no = chosen.track_no AND points.tick * $step_s BETWEEN chosen.start_s AND chosen.last_s
ORDER BY is_resampled, ts, lon, lat;
