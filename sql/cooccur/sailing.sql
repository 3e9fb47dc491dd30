-- Finds when two ships sailed together, by their true distance and whatever the grid.
--
-- A leg is a ship's movement from one tick to the next, without a stop. Two ships sail a leg together if they
-- are close at both of its ends. Only a run of such legs counts, since ships that cross or call at one
-- terminal are close for a moment too.
-- inputs: fixes(track_no, fix_no, epoch_s, lon, lat, segment_s, segment_m, speed_kn),
--     ticks(track_no, tick, lon, lat), chosen_legs(track_no, tick, lon, lat, end_lon, end_lat),
--     close_pairs(tick, track_a, track_b)
-- outputs: passages, legs, under_way, sailing
-- portable: yes

-- step: passages (view). The fixes, with each track cut at every slow fix, so that no leg can hide a stop.
-- The pieces are resampled as if they were tracks. The low 31 bits of their numbers are the true track's.
WITH marked AS (
    SELECT
        *,
        coalesce(speed_kn, 0) < $under_way_kn AS is_slow
    FROM {fixes}
)

SELECT
    marked.track_no + 2147483648 * CAST(sum(CAST(is_slow AS INTEGER)) OVER (
        presorted ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW
    ) AS BIGINT) AS track_no,
    fix_no,
    epoch_s,
    lon,
    lat,
    CASE WHEN NOT is_slow THEN segment_s END AS segment_s,
    segment_m
FROM marked
WINDOW presorted AS (PARTITION BY marked.track_no ORDER BY fix_no);

-- step: legs (view). One row per leg of those pieces on which the ship makes way.
WITH linked AS (
    SELECT
        CAST(ticks.track_no & 2147483647 AS INTEGER) AS track_no,
        tick,
        lon,
        lat,
        lead(lon) OVER presorted AS end_lon,
        lead(lat) OVER presorted AS end_lat,
        lead(ticks.track_no) OVER presorted = ticks.track_no
        AND lead(tick) OVER presorted = tick + 1 AS is_leg
    FROM {ticks}
    WINDOW presorted AS (PARTITION BY ticks.track_no ORDER BY tick)
)

SELECT
    * EXCLUDE (is_leg),
    tick * $step_s AS epoch_s
FROM linked
WHERE is_leg AND great_circle_m(lon, lat, end_lon, end_lat) >= $least_leg_m;

-- step: under_way. One row per ship that made way, with the time for which it did.
SELECT
    track_no,
    count(*) * $step_s AS under_way_s
FROM {chosen_legs}
GROUP BY track_no;

-- step: starts. One row per leg and two ships that are close at its start.
SELECT
    tick,
    track_a,
    track_b
FROM {close_pairs};

-- step: sailing. One row per two ships and word of a bitmap of the legs that they sailed together in a day.
WITH joint AS (
    SELECT
        starts.*,
        -- Gaps and islands: consecutive legs share `tick - rank`.
        starts.tick
        - row_number() OVER (PARTITION BY starts.track_a, starts.track_b ORDER BY starts.tick) AS run
    FROM {starts}
    INNER JOIN {chosen_legs} AS a ON starts.tick = a.tick AND starts.track_a = a.track_no
    INNER JOIN {chosen_legs} AS b ON starts.tick = b.tick AND starts.track_b = b.track_no
    WHERE great_circle_m(a.end_lon, a.end_lat, b.end_lon, b.end_lat) < $distance_m
),

measured AS (
    SELECT
        *,
        floor_div(tick, 63) AS word,
        count(*) OVER (PARTITION BY track_a, track_b, run) AS run_legs
    FROM joint
)

SELECT
    track_a,
    track_b,
    floor_div(tick * $step_s, 86400) AS day,
    word,
    bit_or(CAST(1 AS BIGINT) << (tick - word * 63)) AS bits
FROM measured
WHERE run_legs >= $least_legs
GROUP BY ALL;
