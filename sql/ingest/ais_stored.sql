-- Presents the AIS of a store in the columns that the analyses start from. Only `ships` scans the positions.
-- inputs: loaded(vessel_id, ts, lon, lat, sog, cog, station_type), hulls(vessel_id, is_latest)
-- outputs: stations, positions, ships, latest, totals
-- portable: no

-- step: stations (view). One row per position of a station that is not a ship, as a reject.
SELECT
    'not a ship' AS reason,
    'ais.positions' AS file,
    CAST(NULL AS BIGINT) AS row_number,
    concat_ws(',', vessel_id, ts, lon, lat, station_type) AS row_text
FROM {loaded}
WHERE station_type IN ('base station', 'aircraft', 'aid to navigation');

-- step: kept (view, when has_stations). The positions of ships.
SELECT * FROM {loaded}
WHERE is_ship_station(station_type);

-- step: kept (view, unless has_stations).
SELECT * FROM {loaded};

-- step: positions (view). One row per fix, with its time in whole seconds since 1970.
SELECT
    vessel_id AS ship,
    CAST(floor(epoch(ts)) AS BIGINT) AS epoch_s,
    lon,
    lat,
    sog,
    cog
FROM {kept};

-- step: ships (view). One row per ship that has a position.
SELECT DISTINCT
    vessel_id AS ship,
    vessel_id
FROM {kept};

-- step: latest (view). One row per id. A store of the first format has no length and no station type.
SELECT * FROM {hulls}
WHERE is_latest
UNION ALL BY NAME
SELECT
    CAST(NULL AS DOUBLE) AS length_m,
    CAST(NULL AS VARCHAR) AS station_type
WHERE FALSE;

-- step: totals (view). One row. The engine answers the first three from its statistics.
SELECT
    count(*) AS n_positions,
    min(ts) AS first_ts,
    max(ts) AS last_ts,
    (SELECT count(*) FROM {latest}) AS n_ships,
    (SELECT count(*) FROM {latest} WHERE regexp_full_match(vessel_id, '\d{9}')) AS n_nine_digit_ids
FROM {loaded};
