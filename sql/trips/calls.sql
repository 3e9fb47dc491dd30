-- Finds the port calls. A call is a stop at a port, or a long silence that begins there.
-- `before_fix_no` and `after_fix_no` are where the trips to and from the call end and begin.
-- inputs: fixes(track_no, fix_no, epoch_s, lon, lat, segment_s),
--     stops(track_no, last_fix_no, end_s, lon, lat, known_from_fix_no, known_from_s),
--     at_ports(track_no, kind, first_fix_no, last_fix_no, start_s, end_s, port_id)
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

-- step: pauses. One row per place that may be a call: a stop, or either end of a long silence.
WITH ends AS (
    SELECT
        track_no,
        fix_no AS first_fix_no,
        unnest([fix_no, fix_no + 1]) AS fix_no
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
    lat
FROM {stops}
UNION ALL
SELECT
    fixes.track_no,
    CASE WHEN fixes.fix_no = ends.first_fix_no THEN 'silence' ELSE 'reappearance' END AS kind,
    ends.first_fix_no,
    fixes.fix_no AS last_fix_no,
    fixes.epoch_s AS start_s,
    fixes.epoch_s AS end_s,
    fixes.lon,
    fixes.lat
FROM {fixes}
INNER JOIN ends ON fixes.track_no = ends.track_no AND fixes.fix_no = ends.fix_no;

-- step: calls. One row per call. A silence lasts as a call until the ship reappears, if it does so in the same
-- port. Otherwise the call ends where the ship was last heard. Pauses that share a fix are one call.
WITH stays AS (
    SELECT
        pauses.track_no,
        pauses.port_id,
        pauses.first_fix_no,
        coalesce(back.last_fix_no, pauses.last_fix_no) AS last_fix_no,
        CASE
            WHEN pauses.kind = 'silence' THEN pauses.last_fix_no + 1 ELSE pauses.last_fix_no
        END AS after_fix_no,
        pauses.start_s,
        coalesce(back.end_s, pauses.end_s) AS end_s
    FROM {at_ports} AS pauses
    LEFT JOIN {at_ports} AS back
        ON
            pauses.kind = 'silence' AND back.kind = 'reappearance' AND pauses.track_no = back.track_no
            AND pauses.first_fix_no = back.first_fix_no AND pauses.port_id = back.port_id
    WHERE pauses.kind <> 'reappearance' AND pauses.port_id IS NOT NULL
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
