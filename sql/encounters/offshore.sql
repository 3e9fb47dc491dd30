-- Narrows the resampled tracks down to the ticks at which a ship is away from port and near another ship.
-- Python places the offshore ticks in space and pairs them between the first output and the rest.
-- inputs: ticks_by_port(track_no, tick, lon, lat, port_id), points(track_no, tick),
--     close_pairs(tick, track_a, track_b)
-- outputs: ticks, paired_points, tick_counts
-- portable: yes

-- step: ticks (view). One row per track and tick with no port in reach.
SELECT
    track_no,
    tick,
    lon,
    lat
FROM {ticks_by_port}
WHERE port_id IS NULL;

-- step: paired. One row per ship of a close pair.
SELECT
    tick,
    unnest([track_a, track_b]) AS track_no
FROM {close_pairs};

-- step: paired_points. One row per track and tick with another ship near.
SELECT points.* FROM {points}
SEMI JOIN {paired} ON points.track_no = paired.track_no AND points.tick = paired.tick;

-- step: tick_counts. One row.
SELECT
    CAST($n_ticks AS BIGINT) AS ticks,
    count(*) AS offshore_ticks
FROM {points};
