-- Makes the tables of stops and port calls that `trips` writes, with the time that ships waited.
-- inputs: fixes(track_no, fix_no, lon, lat), tracks(track_no, vessel_id), points(port_id, port, country, lon,
--     lat), calls(track_no, port_id, port, first_fix_no, last_fix_no, start_s, end_s, n_positions),
--     found_stops(track_no, first_fix_no, last_fix_no, start_s, end_s, lon, lat, n_positions),
--     at_the_shore(place_no)
-- outputs: stops, stops_before_calls, possible_waits, port_calls
-- portable: yes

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
    WINDOW
        by_time AS (
            PARTITION BY track_no ORDER BY CASE WHEN is_call THEN first_fix_no ELSE last_fix_no - 1 END
        )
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

-- step: stops_before_calls. One row per stop outside port that a call follows. It may be a wait if it is near
-- that port, and the ship is under way for only a short time after it.
WITH outside AS (
    SELECT
        *,
        min(CASE WHEN is_call THEN first_fix_no END) OVER later AS call_fix_no,
        min(start_s) OVER later - end_s AS under_way_s
    FROM {events}
    WHERE is_call OR port_id IS NULL
    WINDOW later AS (
        PARTITION BY track_no ORDER BY first_fix_no DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    )
)

SELECT
    fix_key(outside.track_no, outside.first_fix_no) AS place_no,
    outside.track_no,
    outside.call_fix_no,
    outside.lon,
    outside.lat,
    outside.end_s - outside.start_s AS stopped_s,
    bool_or(
        outside.under_way_s <= $approach_s
        AND NOT is_further_than($waiting_m, outside.lon, outside.lat, points.lon, points.lat)
    ) AS may_be_wait
FROM outside
INNER JOIN {calls} ON outside.track_no = calls.track_no AND outside.call_fix_no = calls.first_fix_no
INNER JOIN {points} ON calls.port_id = points.port_id
WHERE NOT outside.is_call
GROUP BY ALL;

-- step: possible_waits (view).
SELECT * FROM {stops_before_calls}
WHERE may_be_wait;

-- step: waits. One row per call before which the ship waited: its stops are added up, back to the first that
-- is no wait. A ship at the shore is at a quay that no list has, and is not waiting.
WITH chained AS (
    SELECT
        stops.*,
        bool_and(stops.may_be_wait AND at_the_shore.place_no IS NULL)
            OVER (PARTITION BY stops.track_no, stops.call_fix_no ORDER BY stops.place_no DESC)
            AS leads_to_call
    FROM {stops_before_calls} AS stops
    LEFT JOIN {at_the_shore} ON stops.place_no = at_the_shore.place_no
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
