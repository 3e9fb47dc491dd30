-- Small steps on the rows of an online run that are not final yet.
-- inputs: positions(vessel_id, epoch_s, lon, lat, sog), waiting(vessel_id, epoch_s, lon, lat),
--     ports(port, lon, lat), marked(is_final),
--     removed(reason, vessel_id, ts, lon, lat), late(vessel_id, epoch_s, lon, lat)
-- outputs: oldest, interval_sample, vessels, fixes, next_waiting, final, open, rejected, ports_digest
-- portable: no

-- step: oldest (view). One row: the earliest time.
SELECT min(epoch_s) AS oldest_s FROM {positions};

-- step: interval_sample. The positions before a time, from which the reporting interval is measured.
SELECT
    dense_rank() OVER (ORDER BY vessel_id) AS ship_no,
    epoch_s,
    lon,
    lat
FROM {positions}
WHERE epoch_s < $before_s OR $before_s IS NULL;

-- step: aligned_rows (view, unless waiting). Aligned positions are not cleaned.
SELECT * FROM {positions};

-- step: aligned_rows (when waiting). They may have no repeats, so a row that is only sent again counts once.
SELECT * FROM {waiting}
UNION ALL
SELECT positions.* FROM {positions}
ANTI JOIN {waiting}
    ON
        positions.vessel_id = waiting.vessel_id AND positions.epoch_s = waiting.epoch_s
        AND positions.lon = waiting.lon AND positions.lat = waiting.lat;

-- step: vessels. One row per id among them, each of which is one track.
SELECT
    row_number() OVER (ORDER BY vessel_id) AS track_no,
    vessel_id
FROM (SELECT DISTINCT vessel_id FROM {aligned_rows}) AS each_once;

-- step: fixes (view). The aligned positions, by track.
SELECT
    vessels.track_no,
    aligned_rows.epoch_s,
    aligned_rows.lon,
    aligned_rows.lat
FROM {aligned_rows}
INNER JOIN {vessels} ON aligned_rows.vessel_id = vessels.vessel_id;

-- step: next_waiting (view). Those that the next run must see again.
SELECT * FROM {aligned_rows}
WHERE epoch_s > $final_s;

-- step: final (view). The trips or removed positions that no later row can change.
SELECT * EXCLUDE (is_final) FROM {marked}
WHERE is_final AND $may_be_final;

-- step: open. The others.
SELECT * EXCLUDE (is_final) FROM {marked}
WHERE NOT (is_final AND $may_be_final);

-- step: rejected. One row per position that cleaning has removed so far, or that came too late for this run.
SELECT
    reason,
    vessel_id,
    CAST(epoch(ts) AS BIGINT) AS epoch_s,
    lon,
    lat
FROM {removed}
UNION ALL
SELECT
    'late' AS reason,
    vessel_id,
    epoch_s,
    lon,
    lat
FROM {late};

-- step: ports_digest (view). One row: a fingerprint of the list of ports.
SELECT md5(coalesce(string_agg(concat_ws(',', port, lon, lat), ';' ORDER BY port, lon, lat), '')) AS digest
FROM {ports};
