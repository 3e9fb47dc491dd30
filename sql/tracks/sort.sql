-- Puts the positions in order of ship and time, and removes those that are wrong at first sight.
-- inputs: positions(ship, epoch_s, lon, lat, sog, cog), stations(ship, ship_no, vessel_id)
-- outputs: reports, numbered, sorted, ties, ordered, removed
-- portable: yes

-- step: reports (view). One row: whether any position has a speed or a course.
SELECT exists(
    SELECT 1 FROM {positions}
    WHERE sog IS NOT NULL OR cog IS NOT NULL
) AS has_reports;

-- step: numbered (view). One row per position that may be a ship's.
SELECT
    stations.ship_no,
    positions.epoch_s,
    positions.lon,
    positions.lat,
    positions.sog,
    positions.cog
FROM {positions}
INNER JOIN {stations} ON positions.ship = stations.ship
WHERE stations.ship_no IS NOT NULL AND NOT ($clean AND positions.lon = 0 AND positions.lat = 0);

-- step: numbered (view, unless has_reports). Empty columns would be a third of the bytes that are sorted.
SELECT * EXCLUDE (sog, cog) FROM {numbered};

-- step: sorted. This is the one real sort. Later ones find their rows nearly in order, and cost little.
SELECT * FROM {numbered}
ORDER BY ship_no, epoch_s;

-- step: ties (view). One row: whether any ship has two fixes in one second.
WITH compared AS (
    SELECT epoch_s = lag(epoch_s) OVER presorted AND ship_no = lag(ship_no) OVER presorted AS is_tie
    FROM {sorted}
    WINDOW presorted AS (PARTITION BY ship_no ORDER BY epoch_s)
)

SELECT coalesce(bool_or(is_tie), FALSE) AS has_ties FROM compared;

-- step: resorted (when has_ties). Sorting on every column makes the order of ties the same in every run.
SELECT * FROM {sorted}
ORDER BY ALL;

-- step: resorted (view, when has_ties, unless has_reports).
SELECT
    *,
    CAST(NULL AS DOUBLE) AS sog,
    CAST(NULL AS DOUBLE) AS cog
FROM {resorted};

-- step: marked (view, when has_ties). A repeat has the same second as the fix before it, and about its place.
SELECT
    *,
    CASE
        WHEN $clean AND epoch_s = lag(epoch_s) OVER presorted AND ship_no = lag(ship_no) OVER presorted
            THEN great_circle_m(lag(lon) OVER presorted, lag(lat) OVER presorted, lon, lat) <= $max_m_per_s
        ELSE FALSE
    END AS is_repeat
FROM {resorted}
WINDOW presorted AS (PARTITION BY ship_no ORDER BY epoch_s, lon, lat, sog NULLS LAST, cog NULLS LAST);

-- step: ordered (view, when has_ties). One row per fix that is no repeat, in order of ship, time and place.
SELECT * EXCLUDE (is_repeat) FROM {marked}
WHERE NOT is_repeat;

-- step: ordered (view, when has_ties, unless has_reports).
SELECT * EXCLUDE (sog, cog) FROM {ordered};

-- step: ordered (view, unless has_ties).
SELECT * FROM {sorted};

-- step: unfit (view). One row per position that is not a ship's.
SELECT
    CASE WHEN positions.lon = 0 AND positions.lat = 0 THEN 'position at (0, 0)' ELSE 'not a ship' END
        AS reason,
    stations.vessel_id,
    positions.epoch_s,
    positions.lon,
    positions.lat
FROM {positions}
INNER JOIN {stations} ON positions.ship = stations.ship
WHERE $has_unfit AND (stations.ship_no IS NULL OR (positions.lon = 0 AND positions.lat = 0));

-- step: removed (when has_ties). One row per position that this stage removes.
SELECT * FROM {unfit}
UNION ALL
SELECT
    'repeated ship and time' AS reason,
    stations.vessel_id,
    marked.epoch_s,
    marked.lon,
    marked.lat
FROM {marked}
INNER JOIN {stations} ON marked.ship_no = stations.ship_no
WHERE marked.is_repeat;

-- step: removed (unless has_ties).
SELECT * FROM {unfit};
