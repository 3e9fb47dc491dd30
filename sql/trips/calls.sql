-- Finds the port calls. A call is a stop at a port, or a long silence that begins there.
-- `before_fix_no` and `after_fix_no` are where the trips to and from the call end and begin.
-- inputs: fixes(track_no, fix_no, epoch_s, lon, lat, segment_s, speed_kn),
--     stops(track_no, last_fix_no, end_s, lon, lat, known_from_fix_no, known_from_s),
--     at_ports(track_no, kind, first_fix_no, last_fix_no, start_s, end_s, speed_kn, port_id, port_distance_m)
-- outputs: no_calls, pauses, calls
-- portable: yes

-- step: no_calls (view). Without ports there are no calls.
SELECT
    track_no,
    fix_no AS port_id,
    fix_no AS first_fix_no,
    fix_no AS last_fix_no,
    fix_no AS before_fix_no,
    fix_no AS after_fix_no,
    epoch_s AS start_s,
    epoch_s AS end_s
FROM {fixes}
WHERE FALSE;

-- step: silences. One row per long silence, by the fix before it. The last may last to the end of the data.
SELECT
    track_no,
    fix_no - 1 AS fix_no
FROM {fixes}
WHERE segment_s >= $silence_s
UNION ALL
SELECT
    track_no,
    max(fix_no) AS fix_no
FROM {fixes}
GROUP BY track_no
HAVING max(epoch_s) <= $newest_s - $silence_s;

-- step: pauses. One row per stop, and per fix around a long silence: the two before it and the one after.
WITH ends AS (
    SELECT
        track_no,
        fix_no AS first_fix_no,
        unnest([fix_no - 1, fix_no, fix_no + 1]) AS fix_no
    FROM {silences}
)

SELECT
    track_no,
    'stop' AS kind,
    known_from_fix_no AS first_fix_no,
    last_fix_no,
    known_from_s AS start_s,
    end_s,
    lon,
    lat,
    0e0 AS speed_kn
FROM {stops}
UNION ALL
SELECT
    fixes.track_no,
    CASE fixes.fix_no - ends.first_fix_no
        WHEN -1 THEN 'approach' WHEN 0 THEN 'silence' ELSE 'reappearance'
    END AS kind,
    ends.first_fix_no,
    fixes.fix_no AS last_fix_no,
    fixes.epoch_s AS start_s,
    fixes.epoch_s AS end_s,
    fixes.lon,
    fixes.lat,
    fixes.speed_kn
FROM {fixes}
INNER JOIN ends ON fixes.track_no = ends.track_no AND fixes.fix_no = ends.fix_no;

-- step: calls. One row per call. A silence lasts as a call until the ship reappears, if it does so in the
-- same port. Otherwise the call ends where the ship was last heard, and is none if the ship was passing:
-- under way, and either heading away from the port or never heard again. Pauses that share a fix are one
-- call.
WITH stays AS (
    SELECT
        pauses.track_no,
        pauses.port_id,
        pauses.first_fix_no,
        CASE WHEN back.port_id = pauses.port_id THEN back.last_fix_no ELSE pauses.last_fix_no END
            AS last_fix_no,
        CASE
            WHEN pauses.kind = 'silence' THEN pauses.last_fix_no + 1 ELSE pauses.last_fix_no
        END AS after_fix_no,
        pauses.start_s,
        CASE WHEN back.port_id = pauses.port_id THEN back.end_s ELSE pauses.end_s END AS end_s
    FROM {at_ports} AS pauses
    LEFT JOIN {at_ports} AS back
        ON
            pauses.kind = 'silence' AND back.kind = 'reappearance' AND pauses.track_no = back.track_no
            AND pauses.first_fix_no = back.first_fix_no
    LEFT JOIN {at_ports} AS approach
        ON
            pauses.kind = 'silence' AND approach.kind = 'approach' AND pauses.track_no = approach.track_no
            AND pauses.first_fix_no = approach.first_fix_no
    WHERE
        pauses.kind IN ('stop', 'silence') AND pauses.port_id IS NOT NULL
        AND (
            coalesce(pauses.speed_kn, 0) < $under_way_kn OR back.port_id = pauses.port_id
            OR (back.kind IS NOT NULL AND coalesce(approach.port_distance_m >= pauses.port_distance_m, TRUE))
        )
),

marked AS (
    SELECT
        *,
        coalesce(first_fix_no > max(last_fix_no) OVER (
            PARTITION BY track_no ORDER BY first_fix_no, last_fix_no, port_id
            ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ), TRUE) AS is_first
    FROM stays
),

grouped AS (
    SELECT
        *,
        max(CASE WHEN is_first THEN first_fix_no END)
            OVER (PARTITION BY track_no ORDER BY first_fix_no)
            AS call_fix_no
    FROM marked
)

SELECT
    track_no,
    max(CASE WHEN is_first THEN port_id END) AS port_id,
    call_fix_no AS first_fix_no,
    max(last_fix_no) AS last_fix_no,
    call_fix_no AS before_fix_no,
    max(after_fix_no) AS after_fix_no,
    min(start_s) AS start_s,
    max(end_s) AS end_s
FROM grouped
GROUP BY track_no, call_fix_no;
