-- Finds port calls by the rule of --min-stop 0, in which any entry into a port's circle is a call.
-- inputs: near_ports(track_no, fix_no, epoch_s, segment_m, port_id, port_distance_m),
--     earlier_stays(track_no, in_port)
-- outputs: calls
-- portable: yes

-- step: in_port (view). One row per fix in port. On the rim between the circles of entry and exit, a ship is
-- where it was before, unless it came straight from too far off. Such a leap also starts a new call.
WITH zoned AS (
    SELECT
        near_ports.track_no,
        near_ports.fix_no,
        near_ports.epoch_s,
        near_ports.port_id,
        coalesce(near_ports.segment_m > 2 * $exit_m, FALSE) AS is_leap,
        CASE
            WHEN near_ports.port_distance_m <= $entry_m THEN TRUE
            WHEN near_ports.segment_m IS NULL THEN coalesce(earlier_stays.in_port, FALSE)
        END AS is_inside
    FROM {near_ports}
    LEFT JOIN {earlier_stays} ON near_ports.track_no = earlier_stays.track_no
    WHERE near_ports.port_id IS NOT NULL
),

visits AS (
    SELECT
        *,
        is_leap OR coalesce(lag(fix_no) OVER track < fix_no - 1, TRUE) AS is_arrival
    FROM zoned
    WINDOW track AS (PARTITION BY track_no ORDER BY fix_no)
),

numbered AS (
    SELECT
        *,
        max(CASE WHEN is_arrival THEN fix_no END) OVER track AS visit_fix_no,
        max(CASE WHEN is_inside THEN fix_no END) OVER track AS inside_fix_no
    FROM visits
    WINDOW track AS (PARTITION BY track_no ORDER BY fix_no)
)

SELECT * FROM numbered
WHERE inside_fix_no >= visit_fix_no;

-- step: calls. One row per call, at the port that is nearest for most of its fixes.
WITH by_port AS (
    SELECT
        track_no,
        visit_fix_no,
        port_id,
        min(fix_no) AS first_fix_no,
        max(fix_no) AS last_fix_no,
        min(epoch_s) AS start_s,
        max(epoch_s) AS end_s,
        row_number()
            OVER (PARTITION BY track_no, visit_fix_no ORDER BY count(*) DESC, port_id ASC)
            AS port_rank
    FROM {in_port}
    GROUP BY track_no, visit_fix_no, port_id
)

SELECT
    track_no,
    max(CASE WHEN port_rank = 1 THEN port_id END) AS port_id,
    min(first_fix_no) AS first_fix_no,
    max(last_fix_no) AS last_fix_no,
    min(first_fix_no) - 1 AS before_fix_no,
    max(last_fix_no) + 1 AS after_fix_no,
    min(start_s) AS start_s,
    max(end_s) AS end_s
FROM by_port
GROUP BY track_no, visit_fix_no;
