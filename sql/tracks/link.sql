-- Makes the tracks: applies the changes of cleaning, and links each fix to the one before it.
-- inputs: ordered(ship_no, epoch_s, lon, lat, sog, cog), stations(ship_no, vessel_id, name, imo, ship_type, station),
--     changes(ship_no, epoch_s, lon, lat, transmitter_no, reason), known_transmitters(ship_no, transmitter_no)
-- outputs: vessels, outliers, kept, linked, fixes, unlinked_fixes
-- portable: yes

-- step: transmitters (view). One row per transmitter on an id.
SELECT
    ship_no,
    1 AS transmitter_no
FROM {stations}
WHERE ship_no IS NOT NULL;

-- step: transmitters (view, when has_changes).
SELECT * FROM {transmitters}
UNION
SELECT
    ship_no,
    transmitter_no
FROM {changes}
WHERE transmitter_no IS NOT NULL;

-- step: transmitters (view, when known_transmitters). An online run keeps those of the runs before it.
SELECT * FROM {transmitters}
UNION
SELECT
    ship_no,
    transmitter_no
FROM {known_transmitters}
WHERE transmitter_no > 1;

-- step: vessels. One row per track, with the details that were broadcast under its id.
WITH named AS (
    SELECT
        stations.*,
        transmitters.transmitter_no,
        stations.vessel_id || CASE
            WHEN transmitters.transmitter_no = 1 THEN ''
            ELSE '#' || CAST(transmitters.transmitter_no AS VARCHAR)
        END AS track_id
    FROM {stations}
    INNER JOIN {transmitters} ON stations.ship_no = transmitters.ship_no
)

SELECT
    CAST(row_number() OVER (ORDER BY track_id, ship_no) AS INTEGER) AS track_no,
    track_id AS vessel_id,
    vessel_id AS shared_id,
    ship_no,
    transmitter_no,
    name,
    imo,
    ship_type,
    station
FROM named;

-- step: outliers (view). One row per fix that the changes remove.
SELECT
    changes.reason,
    stations.vessel_id,
    changes.epoch_s,
    changes.lon,
    changes.lat
FROM {changes}
INNER JOIN {stations} ON changes.ship_no = stations.ship_no
WHERE changes.reason IS NOT NULL;

-- step: kept (when has_changes). One row per fix that stays, in order of track and time.
SELECT
    vessels.track_no,
    ordered.epoch_s,
    ordered.lon,
    ordered.lat,
    ordered.sog,
    ordered.cog
FROM {ordered}
LEFT JOIN {changes}
    ON
        ordered.ship_no = changes.ship_no AND ordered.epoch_s = changes.epoch_s
        AND ordered.lon = changes.lon AND ordered.lat = changes.lat
INNER JOIN {vessels}
    ON ordered.ship_no = vessels.ship_no AND coalesce(changes.transmitter_no, 1) = vessels.transmitter_no
WHERE changes.reason IS NULL
ORDER BY vessels.track_no, ordered.epoch_s;

-- step: kept (view, unless has_changes).
SELECT
    ship_no AS track_no,
    epoch_s,
    lon,
    lat,
    sog,
    cog
FROM {ordered};

-- step: linked. One row per fix, with the time and distance from the previous fix. A track's first fix has
-- those to the next one, with the time below zero. Whole millimetres add up the same in any order.
WITH neighbours AS (
    SELECT
        *,
        row_number() OVER presorted AS fix_no,
        track_no = lag(track_no) OVER presorted AS has_last,
        track_no = lead(track_no) OVER presorted AS has_next,
        lag(epoch_s) OVER presorted AS last_s,
        lag(lon) OVER presorted AS last_lon,
        lag(lat) OVER presorted AS last_lat,
        lead(epoch_s) OVER presorted AS next_s,
        lead(lon) OVER presorted AS next_lon,
        lead(lat) OVER presorted AS next_lat
    FROM {kept}
    WINDOW presorted AS (PARTITION BY track_no ORDER BY epoch_s, lon, lat, sog NULLS LAST, cog NULLS LAST)
)

SELECT
    track_no,
    fix_no,
    epoch_s,
    lon,
    lat,
    sog,
    cog,
    CASE
        WHEN has_last THEN epoch_s - last_s
        WHEN has_next AND next_s > epoch_s THEN epoch_s - next_s
    END AS link_s,
    CAST(floor(0.5 + 1000 * CASE
        WHEN has_last THEN great_circle_m(last_lon, last_lat, lon, lat)
        WHEN has_next THEN great_circle_m(next_lon, next_lat, lon, lat)
    END) AS BIGINT) AS link_mm
FROM neighbours;

-- step: fixes (view). The fixes as analyses read them. The speed is the reported one, or else the implied one.
SELECT
    track_no,
    fix_no,
    epoch_s,
    lon,
    lat,
    sog,
    cog,
    CASE WHEN link_s >= 0 THEN link_s END AS segment_s,
    CASE WHEN link_s >= 0 THEN link_mm / 1e3 END AS segment_m,
    coalesce(sog, link_mm / 1e3 / nullif(abs(link_s), 0) / $knot_m_per_s) AS speed_kn
FROM {linked};

-- step: unlinked_fixes (view). The same columns without a sort, for an analysis that needs no segments.
SELECT
    track_no,
    CAST(NULL AS BIGINT) AS fix_no,
    epoch_s,
    lon,
    lat,
    sog,
    cog,
    CAST(NULL AS BIGINT) AS segment_s,
    CAST(NULL AS DOUBLE) AS segment_m,
    sog AS speed_kn
FROM {kept};
