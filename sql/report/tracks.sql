-- One row an unbroken piece of a ship's track on one map, thinned to that map's share of points.
-- A piece ends at a silence or at a jump that no ship could make, so that no line shows a path not sailed.
WITH fixes AS (
    SELECT DISTINCT
        wanted.map_id,
        wanted.vessel_id,
        epoch(positions.ts) AS epoch_s,
        positions.lon,
        positions.lat
    FROM wanted_tracks AS wanted
    INNER JOIN stored_positions AS positions
        ON
            wanted.vessel_id = positions.vessel_id
            AND wanted.day = date_trunc('day', positions.ts)
            AND positions.ts BETWEEN wanted.start_ts AND wanted.end_ts
    WHERE positions.lon != 0 OR positions.lat != 0
),

hops AS (
    SELECT
        *,
        epoch_s - lag(epoch_s) OVER track AS hop_s,
        lag(lon) OVER track AS last_lon,
        lag(lat) OVER track AS last_lat,
        row_number() OVER track AS fix_no,
        CAST(ceil(count(*) OVER (PARTITION BY map_id) / $points) AS BIGINT) AS stride
    FROM fixes
    WINDOW track AS (PARTITION BY map_id, vessel_id ORDER BY epoch_s, lon, lat)
),

pieces AS (
    SELECT
        *,
        count(*) FILTER (
            WHERE hop_s > $gap_s OR great_circle_m(last_lon, last_lat, lon, lat) > $max_m_per_s * hop_s + 200
        ) OVER (PARTITION BY map_id, vessel_id ORDER BY fix_no) AS piece
    FROM hops
),

thinned AS (
    SELECT *
    FROM pieces
    WINDOW whole AS (PARTITION BY map_id, vessel_id, piece)
    QUALIFY fix_no % stride = 0 OR fix_no IN (min(fix_no) OVER whole, max(fix_no) OVER whole)
)

SELECT
    map_id,
    vessel_id,
    list(lon ORDER BY fix_no) AS lon,
    list(lat ORDER BY fix_no) AS lat
FROM thinned
GROUP BY map_id, vessel_id, piece
HAVING count(*) > 1
ORDER BY map_id, vessel_id, piece
