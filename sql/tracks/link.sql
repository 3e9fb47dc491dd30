-- Makes the tracks: applies the changes of cleaning, and links each fix to the one before it.
-- inputs: ordered(ship_no, epoch_s, lon, lat, sog, cog), stations(ship_no, vessel_id, name, imo, ship_type,
--     station), changes(ship_no, epoch_s, lon, lat, transmitter_no, reason), known_transmitters(ship_no,
--     transmitter_no)
-- outputs: vessels, outliers, linked, segments, fixes, unlinked_fixes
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

-- step: kept (view, unless needs_sorting). One row per fix, in order of track and time.
SELECT
    ship_no AS track_no,
    * EXCLUDE (ship_no)
FROM {ordered};

-- step: kept (view, when has_changes, unless needs_sorting). A join would lose that order, so a few outliers
-- are looked up in a hash table made of lists.
SELECT * FROM {kept}
WHERE NOT list_contains(
    list_extract($outlier_keys, fix_key(track_no, epoch_s) % $n_buckets + 1), fix_key(track_no, epoch_s)
);

-- step: kept (when needs_sorting). One row per fix that stays, in order of track and time.
SELECT
    vessels.track_no,
    ordered.* EXCLUDE (ship_no)
FROM {ordered}
LEFT JOIN {changes}
    ON
        ordered.ship_no = changes.ship_no AND ordered.epoch_s = changes.epoch_s
        AND ordered.lon = changes.lon AND ordered.lat = changes.lat
INNER JOIN {vessels}
    ON ordered.ship_no = vessels.ship_no AND coalesce(changes.transmitter_no, 1) = vessels.transmitter_no
WHERE changes.reason IS NULL
ORDER BY vessels.track_no, ordered.epoch_s;

-- step: with_neighbours. One row per fix, with the time and distance from the previous fix. A track's first
-- fix has those to the next one, with the time below zero. Whole millimetres add up the same in any order.
WITH neighbours AS (
    SELECT
        *,
        row_number() OVER presorted AS fix_no,
        CASE
            WHEN track_no = lag(track_no) OVER presorted THEN epoch_s - lag(epoch_s) OVER presorted
            WHEN
                track_no = lead(track_no) OVER presorted
                THEN nullif(epoch_s - lead(epoch_s) OVER presorted, 0)
        END AS link_s,
        CASE
            WHEN track_no = lag(track_no) OVER presorted THEN lag(lon) OVER presorted ELSE
                lead(lon) OVER presorted
        END
            AS link_lon,
        CASE
            WHEN track_no = lag(track_no) OVER presorted THEN lag(lat) OVER presorted ELSE
                lead(lat) OVER presorted
        END
            AS link_lat
    FROM {kept}
    WINDOW presorted AS (PARTITION BY track_no ORDER BY epoch_s, lon, lat)
)

SELECT
    *,
    CASE
        WHEN link_s IS NOT NULL THEN floor_div(0.5 + 1000 * segment_length_m(link_lon, link_lat, lon, lat), 1)
    END AS link_mm
FROM neighbours;

-- step: linked (view, when has_reports). What a store keeps of those rows.
SELECT * EXCLUDE (link_lon, link_lat) FROM {with_neighbours};

-- step: linked (view, unless has_reports).
SELECT
    * EXCLUDE (link_lon, link_lat),
    CAST(NULL AS DOUBLE) AS sog,
    CAST(NULL AS DOUBLE) AS cog
FROM {with_neighbours};

-- step: segments (view). What resampling needs, without another pass in order.
SELECT
    track_no,
    fix_no,
    epoch_s,
    lon,
    lat,
    CASE WHEN link_s >= 0 THEN link_s END AS segment_s,
    link_mm / 1e3 AS segment_m,
    link_lon AS last_lon,
    link_lat AS last_lat
FROM {with_neighbours};

-- step: fixes (view). The fixes as analyses read them. The speed is the reported one, or else the implied
-- one.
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
