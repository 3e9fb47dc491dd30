-- Joins a new piece of a live feed to what the earlier runs carried over. `tracks/carry` makes those tables.
-- inputs: arrived(vessel_id, epoch_s, lon, lat, sog), heard(vessel_id), waiting, tracks, recent_fixes, ships,
--     last_seen, stations(ship_no, vessel_id), linked(track_no, epoch_s, lon, lat, sog), vessels(track_no,
--     vessel_id), fixes(track_no, fix_no, epoch_s), stops(track_no, first_fix_no, last_fix_no)
-- outputs: positions, known_tracks, known_ships, seen, ordered, earlier_stays, continued_stops
-- portable: no

-- step: positions (view). One row per new position.
SELECT
    vessel_id AS ship,
    CAST(epoch_s AS BIGINT) AS epoch_s,
    lon,
    lat,
    CAST(sog AS DOUBLE) AS sog,
    CAST(NULL AS DOUBLE) AS cog
FROM {arrived};

-- step: positions (view, when waiting). Those that were not final yet are cleaned again.
SELECT * FROM {positions}
UNION ALL BY NAME
SELECT
    vessel_id AS ship,
    * EXCLUDE (vessel_id)
FROM {waiting};

-- step: known_tracks (view). One row per track, with its last final fix and the trip or call that it was in.
SELECT
    '' AS shared_id,
    0 AS track_no,
    '' AS vessel_id,
    CAST(0 AS BIGINT) AS epoch_s,
    0e0 AS lon,
    0e0 AS lat,
    FALSE AS in_port,
    FALSE AS is_from_port,
    CAST(0 AS BIGINT) AS start_s,
    CAST(0 AS BIGINT) AS n_positions,
    0e0 AS stop_lon,
    0e0 AS stop_lat
WHERE FALSE;

-- step: known_tracks (view, when tracks). A state of the first release knows no stops.
SELECT * FROM {known_tracks}
UNION ALL BY NAME
SELECT * FROM {tracks};

-- step: sightings (view). Each id that has a position or a track.
SELECT
    vessel_id,
    0 AS age,
    CAST(NULL AS VARCHAR) AS name,
    CAST(NULL AS VARCHAR) AS imo,
    CAST(NULL AS VARCHAR) AS ship_type,
    CAST(NULL AS VARCHAR) AS station_type
FROM (
    SELECT ship AS vessel_id FROM {positions}
    UNION
    SELECT shared_id FROM {known_tracks}
) AS ids;

-- step: sightings (view, when heard). What the ships said of themselves in the new piece.
SELECT * FROM {sightings}
UNION ALL BY NAME
SELECT
    *,
    0 AS age
FROM {heard};

-- step: sightings (view, when ships). What they said before.
SELECT * FROM {sightings}
UNION ALL BY NAME
SELECT
    *,
    1 AS age
FROM {ships};

-- step: known_ships. One row per id, with its latest details.
SELECT
    vessel_id AS ship,
    vessel_id,
    arg_min(name, age) AS name,
    arg_min(imo, age) AS imo,
    arg_min(ship_type, age) AS ship_type,
    arg_min(station_type, age) AS station_type
FROM {sightings}
GROUP BY vessel_id;

-- step: last_seen (view, unless last_seen). The first release kept only the last fix of each track.
SELECT
    shared_id,
    track_no AS transmitter_no,
    epoch_s,
    lon,
    lat
FROM {known_tracks};

-- step: seen (view). Where cleaning last saw each transmitter of the ids that are shared or in a burst of
-- noise.
SELECT
    stations.ship_no,
    last_seen.transmitter_no,
    last_seen.epoch_s,
    last_seen.lon,
    last_seen.lat
FROM {last_seen}
INNER JOIN {stations} ON last_seen.shared_id = stations.vessel_id
WHERE stations.ship_no IS NOT NULL AND $clean;

-- step: recent_fixes (view, unless recent_fixes).
SELECT
    vessel_id,
    epoch_s,
    lon,
    lat,
    CAST(NULL AS DOUBLE) AS sog
FROM {known_tracks};

-- step: ordered. One row per fix that earlier runs or this one cleaned, in order of track and time.
SELECT
    track_no AS ship_no,
    epoch_s,
    lon,
    lat,
    sog,
    CAST(NULL AS DOUBLE) AS cog
FROM {linked}
WHERE epoch_s >= $cleaned_s
UNION ALL
SELECT
    vessels.track_no AS ship_no,
    recent_fixes.epoch_s,
    recent_fixes.lon,
    recent_fixes.lat,
    recent_fixes.sog,
    NULL AS cog
FROM {recent_fixes}
INNER JOIN {vessels} ON recent_fixes.vessel_id = vessels.vessel_id
ORDER BY ALL;

-- step: earlier_stays. The known tracks, with the number that their last final fix has in this run.
SELECT
    vessels.track_no,
    known_tracks.* EXCLUDE (track_no),
    max(fixes.fix_no) AS fix_no
FROM {known_tracks}
INNER JOIN {vessels} ON known_tracks.vessel_id = vessels.vessel_id
INNER JOIN {fixes} ON vessels.track_no = fixes.track_no AND known_tracks.epoch_s >= fixes.epoch_s
GROUP BY ALL;

-- step: continued_stops. A stop that began before the recent fixes has the place where it really began.
SELECT
    stops.* REPLACE (
        coalesce(earlier_stays.stop_lon, stops.lon) AS lon, coalesce(earlier_stays.stop_lat, stops.lat) AS lat
    )
FROM {stops}
LEFT JOIN {earlier_stays}
    ON
        stops.track_no = earlier_stays.track_no
        AND earlier_stays.fix_no BETWEEN stops.first_fix_no + 1 AND stops.last_fix_no;
