-- Makes the tables that `trips` writes.
-- inputs: fixes(track_no, fix_no, epoch_s, lon, lat), found_trips(trip_id, track_no, vessel_id),
--     trip_blocks(trip_id, track_no, vessel_id, first_fix_no, last_fix_no, block), ticks(trip_id, vessel_id, tick),
--     calls(track_no, port_id, port, first_fix_no, start_s, end_s, n_positions),
--     found_stops(track_no, first_fix_no, last_fix_no, start_s, end_s, lon, lat, n_positions),
--     tracks(track_no, vessel_id, name, imo, ship_type, station), points(point_no, port_id, port, country, is_listed),
--     harbours(port, country, lon, lat, ships)
-- outputs: trips, positions, resampled, stops, port_calls, anchorages, ports, vessels
-- portable: yes

-- step: trips. One row per trip.
SELECT
    trip_id,
    vessel_id,
    utc_time(start_s) AS start_ts,
    utc_time(end_s) AS end_ts,
    class,
    origin,
    destination,
    n_positions,
    distance_m,
    distance_m / nullif(end_s - start_s, 0) / $knot_m_per_s AS mean_speed_kn,
    origin_id AS origin_port_id,
    destination_id AS destination_port_id
FROM {found_trips}
ORDER BY trip_id;

-- step: positions (view). One row per fix on a trip.
SELECT
    trips.trip_id,
    trips.vessel_id,
    utc_time(fixes.epoch_s) AS ts,
    fixes.lon,
    fixes.lat
FROM {fixes}
INNER JOIN {trip_blocks} AS trips
    ON
        fixes.track_no = trips.track_no AND fixes.fix_no // $block_fixes = trips.block
        AND fixes.fix_no BETWEEN trips.first_fix_no AND trips.last_fix_no
ORDER BY fixes.track_no, fixes.fix_no;

-- step: resampled (view). One row per trip and tick.
SELECT
    trip_id,
    vessel_id,
    utc_time(tick * $step_s) AS ts,
    lon,
    lat
FROM {ticks};

-- step: events. One row per stop and per call, with the latest call that began up to its end.
WITH merged AS (
    SELECT
        track_no,
        TRUE AS is_call,
        first_fix_no,
        last_fix_no,
        start_s,
        end_s,
        CAST(NULL AS DOUBLE) AS lon,
        CAST(NULL AS DOUBLE) AS lat,
        n_positions,
        port_id
    FROM {calls}
    UNION ALL
    SELECT
        track_no,
        FALSE AS is_call,
        first_fix_no,
        last_fix_no,
        start_s,
        end_s,
        lon,
        lat,
        n_positions,
        NULL AS port_id
    FROM {found_stops}
),

placed AS (
    SELECT
        *,
        max(CASE WHEN is_call THEN last_fix_no END) OVER by_time AS call_end_fix_no,
        last_value(port_id IGNORE NULLS) OVER by_time AS call_port_id
    FROM merged
    WINDOW by_time AS (PARTITION BY track_no ORDER BY CASE WHEN is_call THEN first_fix_no ELSE last_fix_no - 1 END)
)

SELECT
    track_no,
    is_call,
    first_fix_no,
    start_s,
    end_s,
    lon,
    lat,
    n_positions,
    CASE WHEN is_call OR last_fix_no <= call_end_fix_no THEN call_port_id END AS port_id
FROM placed;

-- step: port_names (view). One row per port.
SELECT DISTINCT
    port_id,
    port,
    country
FROM {points};

-- step: stops. One row per stop, with the port if it is part of a call.
SELECT
    row_number() OVER (ORDER BY events.start_s, events.track_no) AS stop_id,
    tracks.vessel_id,
    utc_time(events.start_s) AS start_ts,
    utc_time(events.end_s) AS end_ts,
    events.end_s - events.start_s AS duration_s,
    events.lon,
    events.lat,
    events.n_positions,
    events.port_id,
    port_names.port
FROM {events}
INNER JOIN {tracks} ON events.track_no = tracks.track_no
LEFT JOIN {port_names} ON events.port_id = port_names.port_id
WHERE NOT events.is_call
ORDER BY stop_id;

-- step: waits. One row per call before which the ship waited: the stops outside the port that lead up to it,
-- with no long time under way between them, back to the first that is too far from the port.
WITH outside AS (
    SELECT
        *,
        min(CASE WHEN is_call THEN first_fix_no END) OVER later AS call_fix_no,
        min(start_s) OVER later - end_s AS under_way_s
    FROM {events}
    WHERE is_call OR port_id IS NULL
    WINDOW later AS (PARTITION BY track_no ORDER BY first_fix_no DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
),

judged AS (
    SELECT
        outside.track_no,
        outside.call_fix_no,
        outside.first_fix_no,
        outside.end_s - outside.start_s AS stopped_s,
        outside.under_way_s <= $approach_s
        AND min(great_circle_m(outside.lon, outside.lat, points.lon, points.lat)) <= $waiting_m AS is_wait
    FROM outside
    INNER JOIN {calls} ON outside.track_no = calls.track_no AND outside.call_fix_no = calls.first_fix_no
    INNER JOIN {points} ON calls.port_id = points.port_id
    WHERE NOT outside.is_call
    GROUP BY outside.track_no, outside.call_fix_no, outside.first_fix_no, outside.start_s, outside.end_s, outside.under_way_s
),

chained AS (
    SELECT
        *,
        bool_and(is_wait) OVER (PARTITION BY track_no, call_fix_no ORDER BY first_fix_no DESC) AS leads_to_call
    FROM judged
)

SELECT
    track_no,
    call_fix_no,
    CAST(sum(stopped_s) AS BIGINT) AS waiting_s
FROM chained
WHERE leads_to_call
GROUP BY ALL;

-- step: port_calls. One row per call, at the place of its first fix.
SELECT
    tracks.vessel_id,
    calls.port,
    utc_time(calls.start_s) AS start_ts,
    utc_time(calls.end_s) AS end_ts,
    calls.n_positions,
    row_number() OVER (ORDER BY calls.start_s, calls.track_no, calls.first_fix_no) AS call_id,
    calls.port_id,
    port_names.country,
    calls.end_s - calls.start_s AS duration_s,
    coalesce(waits.waiting_s, 0) AS waiting_s,
    fixes.lon,
    fixes.lat
FROM {calls}
INNER JOIN {fixes} ON calls.track_no = fixes.track_no AND calls.first_fix_no = fixes.fix_no
INNER JOIN {tracks} ON calls.track_no = tracks.track_no
INNER JOIN {port_names} ON calls.port_id = port_names.port_id
LEFT JOIN {waits} ON calls.track_no = waits.track_no AND calls.first_fix_no = waits.call_fix_no
ORDER BY call_id;

-- step: anchorages (view). One row per cell of a harbour that was found in the data.
SELECT
    harbours.port,
    harbours.lon,
    harbours.lat,
    harbours.ships,
    points.port_id,
    harbours.country
FROM {harbours}
INNER JOIN {points} ON harbours.port = points.port AND harbours.lon = points.lon AND harbours.lat = points.lat
ORDER BY harbours.ships DESC, harbours.lon ASC, harbours.lat ASC;

-- step: ports (view). One row per point of a port. Given to --ports, these make another run see the same ports.
SELECT
    port,
    lon,
    lat,
    port_id,
    country,
    is_listed
FROM {points}
ORDER BY point_no;

-- step: vessels (view). One row per track.
SELECT
    vessel_id,
    name,
    imo,
    ship_type,
    station
FROM {tracks}
ORDER BY track_no;
