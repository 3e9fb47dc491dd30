-- Finds long, slow stretches far from land. Python measures distances between the outputs.
-- inputs: fixes(track_no, fix_no, epoch_s, lon, lat, segment_s, segment_m, speed_kn),
--     vessels(track_no, vessel_id, name, ship_type, station), shore_distances(place_no, shore_distance_m),
--     nearest_ports(place_no, port, port_distance_m)
-- outputs: slow_stretches, offshore, loitering
-- portable: yes

-- step: borders. One row per fix at which a track turns slow, or stops being slow.
-- A track's first fix ends no segment, so it is never slow, and no stretch runs on into the next track.
WITH segments AS (
    SELECT
        track_no,
        fix_no,
        epoch_s,
        coalesce(
            segment_s <= $max_gap_s AND segment_speed_kn(segment_m, segment_s, speed_kn) < $max_speed_kn,
            FALSE
        ) AS is_slow
    FROM {fixes}
),

compared AS (
    SELECT
        *,
        coalesce(lead(is_slow) OVER presorted, FALSE) AS is_next_slow
    FROM segments
    WINDOW presorted AS (PARTITION BY track_no ORDER BY epoch_s)
)

SELECT
    track_no,
    fix_no,
    epoch_s,
    is_next_slow AS is_start
FROM compared
WHERE is_slow <> is_next_slow;

-- step: long_stretches. One row per run of slow segments that lasts long enough.
WITH paired AS (
    SELECT
        track_no,
        is_start,
        fix_no AS first_fix_no,
        epoch_s AS start_s,
        lead(fix_no) OVER presorted AS last_fix_no,
        lead(epoch_s) OVER presorted AS end_s
    FROM {borders}
    WINDOW presorted AS (PARTITION BY track_no ORDER BY epoch_s)
)

SELECT
    track_no,
    start_s,
    end_s,
    last_fix_no - first_fix_no + 1 AS n_positions,
    (first_fix_no + last_fix_no) // 2 AS middle_fix_no
FROM paired
WHERE is_start AND end_s - start_s >= $min_duration_s;

-- step: slow_stretches. The same, each at the place of its middle fix.
SELECT
    row_number() OVER (ORDER BY long_stretches.start_s, long_stretches.track_no) AS place_no,
    long_stretches.*,
    fixes.lon,
    fixes.lat
FROM {long_stretches}
INNER JOIN {fixes}
    ON long_stretches.track_no = fixes.track_no AND long_stretches.middle_fix_no = fixes.fix_no;

-- step: offshore. Those with no land in reach.
SELECT slow_stretches.* FROM {slow_stretches}
ANTI JOIN {shore_distances}
    ON slow_stretches.place_no = shore_distances.place_no AND shore_distances.shore_distance_m < $shore_m;

-- step: loitering. One row per such stretch of a ship away from any port, in order of its start.
SELECT
    row_number() OVER (ORDER BY offshore.place_no) AS loitering_id,
    content_key('loitering ' || vessels.vessel_id || ' ' || CAST(offshore.start_s AS VARCHAR)) AS key,
    vessels.vessel_id,
    utc_time(offshore.start_s) AS start_ts,
    utc_time(offshore.end_s) AS end_ts,
    CAST(offshore.end_s - offshore.start_s AS BIGINT) AS duration_s,
    offshore.lon,
    offshore.lat,
    CAST(offshore.n_positions AS BIGINT) AS n_positions,
    nearest_ports.port AS nearest_port,
    nearest_ports.port_distance_m,
    vessels.name,
    vessels.ship_type
FROM {offshore}
INNER JOIN {vessels} ON offshore.track_no = vessels.track_no
LEFT JOIN {nearest_ports} ON offshore.place_no = nearest_ports.place_no
WHERE vessels.station <> 'gear' AND coalesce(nearest_ports.port_distance_m >= $port_distance_m, TRUE)
ORDER BY loitering_id;
