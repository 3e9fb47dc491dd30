-- Packs the close pairs into links for the tracker, and helps to cut time into shards.
-- inputs: close_pairs(tick, track_a, track_b, apart_m2), points(track_no, tick, x, y, z),
--     shard_blocks(shard, block_start)
-- outputs: points_by_time, workload, links, sharded_links, crowd_place
-- portable: yes

-- step: points_by_time. The points in time order, so that each shard reads only its own part of the table.
SELECT * FROM {points}
ORDER BY tick;

-- step: workload (view). One row per period that has points, with its last tick and their number.
SELECT
    max(tick) AS last_tick,
    count(*) AS n_points
FROM {points}
WHERE tick BETWEEN $first_tick AND $last_tick
GROUP BY (tick - $first_tick) // $period_ticks
ORDER BY last_tick;

-- step: links (view). One row per pair and block of 63 ticks, with a bitmap of the ticks at which it is
-- close. In a sweep, `distance_no` is the number of the shortest distance that links the pair.
SELECT
    track_a,
    track_b,
    CASE
        WHEN len($shorter_m2) = 0 THEN 0
        ELSE CAST(len(list_filter($shorter_m2, lambda reach_m2: reach_m2 <= apart_m2)) AS INTEGER)
    END AS distance_no,
    $first_tick + (tick - $first_tick) // 63 * 63 AS block_start,
    bit_or(CAST(1 AS BIGINT) << ((tick - $first_tick) % 63)) AS bits
FROM {close_pairs}
WHERE tick BETWEEN $first_tick AND $last_tick
GROUP BY ALL;

-- step: sharded_links (view). Each row of links, once for each shard that it reaches into. Spark reads this.
SELECT
    shard_blocks.shard,
    links.*
FROM {links}
INNER JOIN {shard_blocks} ON links.block_start = shard_blocks.block_start;

-- step: crowd_place (view). One row: where a track was at a tick, or at the nearest tick at which it was
-- seen.
SELECT
    earth_lon(x, y) AS lon,
    earth_lat(x, y, z) AS lat,
    utc_time(tick * $step_s) AS ts
FROM {points}
WHERE track_no = $track_no
ORDER BY abs(tick - $tick)
LIMIT 1;
