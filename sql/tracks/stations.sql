-- Says what kind of station each id seems to be, and numbers the ids that may be afloat.
-- inputs: vessels(ship, vessel_id, name, imo, ship_type, station_type)
-- outputs: stations
-- portable: no

-- step: stations. One row per id. Cleaning gives no number to one that is surely no ship.
-- The classes of MMSI are those of ITU-R M.585. Fishing gear takes any number, so its name counts for more:
-- a net buoy calls itself one, or ends its name with the charge of its battery.
WITH described AS (
    SELECT
        *,
        CASE WHEN $ids_are_mmsi THEN try_cast(vessel_id AS BIGINT) END AS mmsi,
        imo IS NULL AND NOT regexp_matches(upper(name), 'TENDER|LAYER') AND regexp_matches(
            upper(name),
            '(^|[^A-Z])(BUOY|BOUY|BOYA|NET[-_ ]?(MARK|FISH|\d)|FISH(ING)? ?NET)|\d( ?%|V\d|\.\dV)$'
        ) AS has_name_of_gear
    FROM {vessels}
),

classed AS (
    SELECT
        *,
        CASE
            WHEN mmsi BETWEEN 2000000 AND 7999999 OR mmsi BETWEEN 111200000 AND 111799999 THEN NULL
            WHEN has_name_of_gear THEN 'gear'
            WHEN mmsi BETWEEN 970000000 AND 974999999 OR mmsi BETWEEN 992000000 AND 997999999 THEN NULL
            WHEN station_type IS NOT NULL THEN 'gear'
            WHEN NOT $ids_are_mmsi OR imo IS NOT NULL OR mmsi BETWEEN 201000000 AND 775999999 THEN 'ship'
            WHEN mmsi BETWEEN 982000000 AND 987999999 THEN 'craft of a parent ship'
            WHEN mmsi BETWEEN 820100000 AND 877599999 THEN 'handheld radio'
            WHEN mmsi BETWEEN 20100000 AND 77599999 THEN 'group of ships'
            WHEN mmsi // 1000000 = 979 OR mmsi // 10000000 = 94 THEN 'gear'
            ELSE 'unknown'
        END AS station,
        station IS NOT NULL OR NOT $clean AS is_kept
    FROM described
)

SELECT
    ship,
    CASE
        WHEN is_kept THEN CAST(row_number() OVER (PARTITION BY is_kept ORDER BY vessel_id) AS INTEGER)
    END AS ship_no,
    vessel_id,
    name,
    imo,
    ship_type,
    coalesce(station, 'unknown') AS station
FROM classed;
