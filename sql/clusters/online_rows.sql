-- Handles the rows of an online run that are not final yet.
-- inputs: positions(vessel_id, epoch_s, lon, lat, sog), held(vessel_id, epoch_s, lon, lat),
--     ports(port, lon, lat), marked(is_final), removed(reason, vessel_id, ts, lon, lat),
--     late(vessel_id, epoch_s, lon, lat)
-- outputs: oldest, interval_sample, coverage, not_held, vessels, fixes, next_waiting, final, open,
--     rejected, ports_digest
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

-- step: coverage (view). One row: for how long the sample follows the ship of a typical position.
SELECT coalesce(median(span_s), 0) AS span_s
FROM (
    SELECT max(epoch_s) OVER ship - min(epoch_s) OVER ship AS span_s
    FROM {interval_sample}
    WINDOW ship AS (PARTITION BY ship_no)
) AS spans;

-- step: not_held. The positions that the state does not hold already.
SELECT positions.* FROM {positions}
ANTI JOIN {held}
    ON
        positions.vessel_id = held.vessel_id AND positions.epoch_s = held.epoch_s
        AND positions.lon = held.lon AND positions.lat = held.lat;

-- step: vessels. Aligned positions are not cleaned, so each id is one track.
SELECT
    row_number() OVER (ORDER BY vessel_id) AS track_no,
    vessel_id
FROM (SELECT DISTINCT vessel_id FROM {positions}) AS each_once;

-- step: fixes (view). The aligned positions, by track.
SELECT
    vessels.track_no,
    positions.epoch_s,
    positions.lon,
    positions.lat
FROM {positions}
INNER JOIN {vessels} ON positions.vessel_id = vessels.vessel_id;

-- step: next_waiting (view). Those that the next run must see again.
SELECT * FROM {positions}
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
