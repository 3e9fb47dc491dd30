-- A fix of an id that several ships use. It may belong to another ship than the fix before if the hop
-- is long or impossible. An online run starts from where each track was last seen.
WITH fixes AS (
    SELECT
        ship,
        epoch_s,
        lon,
        lat,
        sog,
        is_other_ship,
        CAST(NULL AS INTEGER) AS known_track_no
    FROM verdicts
    SEMI JOIN shared_ships ON verdicts.ship = shared_ships.ship
    WHERE reason IS NULL AND epoch_s > $settled_s
    UNION ALL
    SELECT
        ship,
        epoch_s,
        lon,
        lat,
        sog,
        FALSE AS is_other_ship,
        CAST(NULL AS INTEGER) AS known_track_no
    FROM hops
    SEMI JOIN shared_ships ON hops.ship = shared_ships.ship
    ANTI JOIN doubtful_seconds AS seconds ON hops.ship = seconds.ship AND hops.second_no = seconds.second_no
    WHERE hop_s > 0 AND epoch_s > $settled_s
    UNION ALL
    SELECT
        ship,
        epoch_s,
        lon,
        lat,
        CAST(NULL AS DOUBLE) AS sog,
        FALSE AS is_other_ship,
        track_no AS known_track_no
    FROM earlier_tracks
    SEMI JOIN shared_ships ON earlier_tracks.ship = shared_ships.ship
),

linked AS (
    SELECT
        *,
        row_number() OVER track AS fix_no,
        lag(epoch_s) OVER track AS last_epoch_s,
        lag(lon) OVER track AS last_lon,
        lag(lat) OVER track AS last_lat
    FROM fixes
    WINDOW track AS (PARTITION BY ship ORDER BY epoch_s, lon, lat)
)

SELECT
    *,
    last_epoch_s IS NULL OR known_track_no IS NOT NULL
    OR great_circle_m(last_lon, last_lat, lon, lat)
    > least($long_hop_m, $max_m_per_s * (epoch_s - last_epoch_s + 1)) AS may_switch
FROM linked
