-- Finds the stretches in which a ship lies still.
-- inputs: fixes(track_no, fix_no, epoch_s, lon, lat, segment_s, segment_m)
-- outputs: some_tracks, checkpoints, marks, stops
-- portable: yes

-- step: some_tracks (view). A pass in order runs on one thread, so Python shares the tracks among several.
SELECT * FROM {fixes}
WHERE track_no BETWEEN $first_track_no AND $last_track_no;

-- step: checkpoints (view). About one fix per minute, and both ends of every longer segment. Over a few
-- seconds, GPS scatter cannot be told from a ship's movement.
SELECT
    track_no,
    fix_no,
    epoch_s,
    lon,
    lat,
    segment_m
FROM {fixes}
WINDOW presorted AS (PARTITION BY track_no ORDER BY fix_no)
QUALIFY
    coalesce(segment_s >= $checkpoint_s, TRUE) OR lead(segment_s) OVER presorted IS NULL
    OR floor_div(lead(epoch_s) OVER presorted, $checkpoint_s) > floor_div(epoch_s, $checkpoint_s);

-- step: judged (view). One row per checkpoint. The way to it is still if it is slow and short. A somewhat
-- longer way is scatter if the ship has made no headway since the third or the tenth checkpoint before.
WITH earlier AS (
    SELECT
        *,
        lag(fix_no) OVER presorted AS last_fix_no,
        lag(lon) OVER presorted AS last_lon,
        lag(lat) OVER presorted AS last_lat,
        CASE WHEN track_no = lag(track_no) OVER presorted THEN epoch_s - lag(epoch_s) OVER presorted END
            AS way_s,
        CASE
            WHEN track_no = lag(track_no, 3) OVER presorted THEN epoch_s - lag(epoch_s, 3) OVER presorted
        END AS third_s,
        lag(lon, 3) OVER presorted AS third_lon,
        lag(lat, 3) OVER presorted AS third_lat,
        CASE
            WHEN track_no = lag(track_no, 10) OVER presorted THEN epoch_s - lag(epoch_s, 10) OVER presorted
        END AS tenth_s,
        lag(lon, 10) OVER presorted AS tenth_lon,
        lag(lat, 10) OVER presorted AS tenth_lat
    FROM {checkpoints}
    WINDOW presorted AS (PARTITION BY track_no ORDER BY fix_no)
),

measured AS (
    SELECT
        *,
        CASE
            WHEN fix_no = last_fix_no + 1 THEN segment_m
            WHEN way_s IS NOT NULL THEN short_distance_m(last_lon, last_lat, lon, lat)
        END AS way_m
    FROM earlier
)

SELECT
    track_no,
    fix_no,
    epoch_s,
    last_fix_no,
    last_lon,
    last_lat,
    way_s,
    CASE
        WHEN way_m IS NULL OR way_m > $reappears_m OR way_m > $still_m_per_s * way_s + $scatter_m THEN FALSE
        WHEN way_m <= $still_m_per_s * way_s THEN TRUE
        WHEN
            third_s IS NOT NULL
            AND short_distance_m(third_lon, third_lat, lon, lat) < least($still_m_per_s * third_s, $headway_m)
            THEN TRUE
        ELSE
            tenth_s IS NOT NULL
            AND short_distance_m(tenth_lon, tenth_lat, lon, lat) < least($still_m_per_s * tenth_s, $headway_m)
    END AS is_still
FROM measured;

-- step: marks (view). One row per still way that starts a run of them, ends one, or is a silence. A run that
-- has only a start and an end, too close together for a stop, is dropped here, where that is cheap.
WITH bordered AS (
    SELECT
        *,
        NOT coalesce(lag(is_still) OVER presorted, FALSE) AS is_first,
        NOT coalesce(lead(is_still) OVER presorted, FALSE) AS is_last
    FROM {judged}
    WINDOW presorted AS (PARTITION BY track_no ORDER BY fix_no)
),

paired AS (
    SELECT
        *,
        CASE
            WHEN is_first AND is_last THEN way_s
            WHEN
                is_first AND lead(is_last) OVER presorted
                THEN lead(epoch_s) OVER presorted - (epoch_s - way_s)
            WHEN is_last AND lag(is_first) OVER presorted THEN epoch_s - lag(epoch_s - way_s) OVER presorted
        END AS run_s
    FROM bordered
    WHERE is_still AND (is_first OR is_last OR way_s > $silence_s)
    WINDOW presorted AS (PARTITION BY track_no ORDER BY fix_no)
)

SELECT
    track_no,
    fix_no,
    epoch_s,
    last_fix_no,
    last_lon,
    last_lat,
    way_s,
    is_first
FROM paired
WHERE coalesce(run_s >= $min_stop_s, TRUE);

-- step: still_runs (view). One row per run of still ways, at the place of its first fix. If a silence is what
-- makes it long enough for a stop, that is known only when the ship reappears; `known_from` is then the fix
-- before it.
WITH numbered AS (
    SELECT
        *,
        max(CASE WHEN is_first THEN last_fix_no END) OVER so_far AS first_fix_no,
        max(CASE WHEN is_first THEN epoch_s - way_s END) OVER so_far AS start_s
    FROM {marks}
    WINDOW so_far AS (PARTITION BY track_no ORDER BY fix_no)
),

tested AS (
    SELECT
        *,
        way_s > $silence_s AND epoch_s - way_s < start_s + $min_stop_s
        AND epoch_s >= start_s + $min_stop_s AS is_deciding_silence
    FROM numbered
)

SELECT
    track_no,
    first_fix_no,
    max(fix_no) AS last_fix_no,
    start_s,
    max(epoch_s) AS end_s,
    max(CASE WHEN is_first THEN last_lon END) AS lon,
    max(CASE WHEN is_first THEN last_lat END) AS lat,
    max(fix_no) - first_fix_no + 1 AS n_positions,
    max(CASE WHEN is_deciding_silence THEN last_fix_no ELSE first_fix_no END) AS known_from_fix_no,
    max(CASE WHEN is_deciding_silence THEN epoch_s - way_s ELSE start_s END) AS known_from_s
FROM tested
GROUP BY track_no, first_fix_no, start_s;

-- step: stops. One row per stop.
SELECT * FROM {still_runs}
WHERE end_s - start_s >= $min_stop_s;
