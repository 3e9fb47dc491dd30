-- Makes the tables of trips, ports and ships that `trips` writes.
-- inputs: fixes(track_no, fix_no, epoch_s, lon, lat), found_trips(trip_id, track_no, vessel_id),
--     trip_blocks(trip_id, track_no, vessel_id, first_fix_no, last_fix_no, block), ticks(trip_id, vessel_id, tick),
--     tracks(track_no, vessel_id, name, imo, ship_type, station), points(point_no, port_id, port, country, is_listed),
--     harbours(port, country, lon, lat, ships)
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
