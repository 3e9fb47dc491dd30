-- Makes the tables of trips, ports and ships that `trips` writes.
-- inputs: found_trips(trip_id, vessel_id, start_s, end_s, class, origin, destination, n_positions,
--     distance_m), trip_fixes(trip_id, vessel_id, epoch_s, lon, lat), ticks(trip_id, vessel_id, tick, lon,
--     lat), tracks(track_no, vessel_id, name, imo, ship_type, station), harbours(port, country, lon, lat,
--     ships), points(point_no, port_id, port, country, is_listed)
-- outputs: trips, positions, resampled, anchorages, ports, vessels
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
    trip_id,
    vessel_id,
    utc_time(epoch_s) AS ts,
    lon,
    lat
FROM {trip_fixes};

-- step: resampled (view). One row per trip and tick.
SELECT
    trip_id,
    vessel_id,
    utc_time(tick * $step_s) AS ts,
    lon,
    lat
FROM {ticks};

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

-- step: ports (view). One row per point of a port. Given to --ports, these make another run see the same
-- ports.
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
