-- Splits tracks into trips at port calls, long silences and impossible jumps.
-- inputs: fixes(track_no, fix_no, epoch_s, segment_s, segment_m), vessels(track_no, vessel_id),
--     ports(port_id, port), calls(track_no, port_id, first_fix_no, last_fix_no, before_fix_no, after_fix_no),
--     earlier_stays(track_no, fix_no, in_port, is_from_port, start_s, n_positions)
-- outputs: no_earlier_stays, named_calls, stretches, trips, totals
-- portable: yes

-- step: no_earlier_stays (view). A batch run has no runs before it.
SELECT
    track_no,
    CAST(0 AS BIGINT) AS fix_no,
    FALSE AS in_port,
    FALSE AS is_from_port,
    CAST(0 AS BIGINT) AS start_s,
    CAST(0 AS BIGINT) AS n_positions
FROM {vessels}
WHERE FALSE;

-- step: named_calls. The calls, with the name of the port and their number of fixes.
WITH names AS (
    SELECT DISTINCT
        port_id,
        port
    FROM {ports}
)

SELECT
    calls.*,
    names.port,
    calls.last_fix_no - calls.first_fix_no + 1 AS n_positions
FROM {calls}
INNER JOIN names ON calls.port_id = names.port_id;

-- step: breaks. One row per fix that no trip leads to, and one for the end of each track.
SELECT
    track_no,
    fix_no
FROM {fixes}
WHERE segment_s IS NULL OR segment_s > $trip_gap_s OR segment_m > $max_m_per_s * (segment_s + 1)
UNION ALL
SELECT
    track_no,
    max(fix_no) + 1 AS fix_no
FROM {fixes}
GROUP BY track_no;

-- step: between_cuts. One row per run of fixes between two calls or breaks. It has an origin or a destination
-- unless a break parts it from the call.
WITH cuts AS (
    SELECT
        track_no,
        before_fix_no,
        after_fix_no
    FROM {calls}
    UNION ALL
    SELECT
        track_no,
        fix_no - 1 AS before_fix_no,
        fix_no AS after_fix_no
    FROM {breaks}
),

runs AS (
    SELECT
        track_no,
        max(after_fix_no) OVER (
            PARTITION BY track_no ORDER BY before_fix_no, after_fix_no
            ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ) AS first_fix_no,
        before_fix_no AS last_fix_no
    FROM cuts
)

SELECT
    runs.*,
    CASE WHEN starts.fix_no IS NULL OR origins.last_fix_no = runs.first_fix_no THEN origins.port_id END
        AS origin_id,
    CASE
        WHEN ends.fix_no IS NULL OR destinations.first_fix_no = runs.last_fix_no THEN destinations.port_id
    END AS destination_id
FROM runs
LEFT JOIN {calls} AS origins ON runs.track_no = origins.track_no AND runs.first_fix_no = origins.after_fix_no
LEFT JOIN {calls} AS destinations
    ON runs.track_no = destinations.track_no AND runs.last_fix_no = destinations.before_fix_no
LEFT JOIN {breaks} AS starts ON runs.track_no = starts.track_no AND runs.first_fix_no = starts.fix_no
LEFT JOIN {breaks} AS ends ON runs.track_no = ends.track_no AND runs.last_fix_no + 1 = ends.fix_no
WHERE runs.first_fix_no <= runs.last_fix_no;

-- step: measured. The times and length of each run. Joining on blocks of fixes keeps the search short.
WITH blocks AS (
    SELECT
        track_no,
        first_fix_no,
        last_fix_no,
        unnest(range(first_fix_no // $block_fixes, last_fix_no // $block_fixes + 1)) AS block
    FROM {between_cuts}
)

SELECT
    blocks.track_no,
    blocks.first_fix_no,
    min(fixes.epoch_s) AS start_s,
    max(fixes.epoch_s) AS end_s,
    max(CASE WHEN fixes.fix_no = blocks.first_fix_no + 1 THEN fixes.epoch_s END) AS second_s,
    max(CASE WHEN fixes.fix_no = blocks.first_fix_no + 2 THEN fixes.epoch_s END) AS third_s,
    sum(
        CASE WHEN fixes.fix_no > blocks.first_fix_no AND fixes.segment_s > $max_gap_s THEN fixes.segment_s END
    ) AS silent_s,
    CAST(sum(
        CASE
            WHEN fixes.fix_no > blocks.first_fix_no THEN CAST(fixes.segment_m * 1000 + 0.25 AS BIGINT) ELSE 0
        END
    ) AS BIGINT) / 1e3 AS distance_m
FROM {fixes}
INNER JOIN blocks
    ON
        fixes.track_no = blocks.track_no AND fixes.fix_no // $block_fixes = blocks.block
        AND fixes.fix_no BETWEEN blocks.first_fix_no AND blocks.last_fix_no
GROUP BY blocks.track_no, blocks.first_fix_no;

-- step: stretches. One row per run. Online, a run that an earlier one began goes on from that one's last fix.
SELECT
    runs.*,
    coalesce(earlier.start_s, measured.start_s) AS start_s,
    measured.end_s,
    measured.distance_m,
    CAST(measured.silent_s AS BIGINT) AS silent_s,
    runs.last_fix_no
    - coalesce(earlier.fix_no, runs.first_fix_no)
    + coalesce(earlier.n_positions, 1) AS n_positions,
    coalesce(earlier.is_from_port, runs.origin_id IS NOT NULL) AS is_from_port,
    CASE
        WHEN earlier.n_positions >= 3 THEN NULL
        WHEN earlier.fix_no - earlier.n_positions < runs.first_fix_no - 1 THEN measured.second_s
        ELSE measured.third_s
    END AS third_s
FROM {between_cuts} AS runs
INNER JOIN {measured} ON runs.track_no = measured.track_no AND runs.first_fix_no = measured.first_fix_no
LEFT JOIN {earlier_stays} AS earlier
    ON
        runs.track_no = earlier.track_no AND NOT earlier.in_port
        AND earlier.fix_no BETWEEN runs.first_fix_no AND runs.last_fix_no;

-- step: trips. One row per run of at least three fixes, numbered in order of time.
WITH names AS (
    SELECT DISTINCT
        port_id,
        port
    FROM {named_calls}
)

SELECT
    row_number() OVER (ORDER BY stretches.start_s, stretches.track_no, stretches.first_fix_no) AS trip_id,
    vessels.vessel_id,
    stretches.*,
    origins.port AS origin,
    destinations.port AS destination,
    CASE
        WHEN stretches.is_from_port AND stretches.destination_id IS NOT NULL THEN 'C1'
        WHEN stretches.is_from_port THEN 'C2'
        WHEN stretches.destination_id IS NOT NULL THEN 'C3'
        ELSE 'C4'
    END AS class
FROM {stretches}
INNER JOIN {vessels} ON stretches.track_no = vessels.track_no
LEFT JOIN names AS origins ON stretches.origin_id = origins.port_id
LEFT JOIN names AS destinations ON stretches.destination_id = destinations.port_id
WHERE stretches.n_positions >= 3;

-- step: totals. One row: where the fixes went. The fix that a trip shares with a call counts for the trip.
SELECT
    count(CASE WHEN n_positions >= 3 THEN 1 END) AS trips,
    count(DISTINCT CASE WHEN n_positions >= 3 THEN track_no END) AS ships_on_trips,
    (SELECT count(*) FROM {calls}) AS port_calls,
    CAST(coalesce(sum(CASE WHEN n_positions >= 3 THEN n_positions END), 0) AS BIGINT) AS fixes_on_trips,
    CAST(coalesce(sum(CASE WHEN n_positions < 3 THEN n_positions END), 0) AS BIGINT) AS fixes_in_short_runs,
    sum(CASE WHEN n_positions >= 3 THEN silent_s END)
    / nullif(sum(CASE WHEN n_positions >= 3 THEN end_s - start_s END), 0) AS silent_share
FROM {stretches};
