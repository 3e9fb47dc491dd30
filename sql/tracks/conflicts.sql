-- Finds the fixes that contradict their neighbours, and cuts the track around them into pieces for Python to
-- judge. Two fixes conflict if no ship could have sailed between them; a second is added, as times are
-- rounded.
-- inputs: ordered(ship_no, epoch_s, lon, lat), shared_ships(ship_no),
--     verdicts(ship_no, piece_no, transmitter_no, reason)
-- outputs: suspects, conflicts, examined, pieces, changes, outlier_keys
-- portable: yes

-- step: neighbours (view). One row per fix, with the fixes before and after it.
SELECT
    ship_no,
    epoch_s,
    lon,
    lat,
    CASE WHEN ship_no = lag(ship_no) OVER presorted THEN epoch_s - lag(epoch_s) OVER presorted END AS in_s,
    lag(lon) OVER presorted AS last_lon,
    lag(lat) OVER presorted AS last_lat,
    CASE WHEN ship_no = lead(ship_no) OVER presorted THEN lead(epoch_s) OVER presorted - epoch_s END AS out_s,
    lead(lon) OVER presorted AS next_lon,
    lead(lat) OVER presorted AS next_lat
FROM {ordered}
WINDOW presorted AS (PARTITION BY ship_no ORDER BY epoch_s, lon, lat);

-- step: suspects. One row per fix that conflicts with the one before, or is a kink: a way out and back at a
-- possible speed, but faster than any ship can turn.
WITH candidates AS (
    SELECT
        *,
        great_circle_m(last_lon, last_lat, lon, lat) AS in_m,
        great_circle_m(lon, lat, next_lon, next_lat) AS out_m,
        in_s = 0 OR in_m > $max_m_per_s * (in_s + 1) AS is_conflict
    FROM {neighbours}
    WHERE
        in_s = 0 OR is_further_than($max_m_per_s * (in_s + 1), last_lon, last_lat, lon, lat)
        OR CASE
            WHEN
                in_s <= $kink_s
                AND out_s <= $kink_s
                AND abs(lon - last_lon) + abs(lat - last_lat) > $scatter_deg
                THEN
                    wrapped_deg(lon - last_lon) * wrapped_deg(next_lon - lon) * square(cos(radians(lat)))
                    + (lat - last_lat) * (next_lat - lat) <= 0
        END
)

SELECT
    ship_no,
    epoch_s,
    lon,
    lat,
    is_conflict
FROM candidates
WHERE
    is_conflict OR (
        out_m <= $max_m_per_s * (out_s + 1)
        AND least(in_m, out_m) > greatest($scatter_m, great_circle_m(last_lon, last_lat, next_lon, next_lat))
        AND in_m / nullif(in_s, 0) + out_m / nullif(out_s, 0) > $max_m_per_s2 * (in_s + out_s) / 2
    );

-- step: conflicts. One row per block of time that holds a conflict of a ship, or is next to one that does.
SELECT DISTINCT
    ship_no,
    floor_div(epoch_s, $block_s) + shift AS block
FROM (
    SELECT
        ship_no,
        epoch_s,
        unnest([-1, 0, 1]) AS shift
    FROM {suspects}
    WHERE is_conflict
) AS shifted;

-- step: examined. One row per fix near a conflict or of a shared id, with the piece that it is in. A piece is
-- a run of fixes that stand or fall together: close to each other, and within one period of the clock.
WITH chosen AS (
    SELECT
        neighbours.*,
        coalesce(in_s = 0, FALSE)
        OR is_further_than($max_m_per_s * (in_s + 1), last_lon, last_lat, lon, lat) AS is_conflict,
        is_further_than($piece_m, last_lon, last_lat, lon, lat) AS is_far
    FROM {neighbours}
    LEFT JOIN {conflicts}
        ON
            neighbours.ship_no = conflicts.ship_no
            AND floor_div(neighbours.epoch_s, $block_s) = conflicts.block
    LEFT JOIN {shared_ships} ON neighbours.ship_no = shared_ships.ship_no
    WHERE conflicts.ship_no IS NOT NULL OR shared_ships.ship_no IS NOT NULL
),

marked AS (
    SELECT
        *,
        coalesce(lag(epoch_s) OVER track <> epoch_s - in_s, in_s IS NOT NULL) AS follows_skipped,
        coalesce(lag(is_conflict) OVER track AND lag(epoch_s) OVER track = epoch_s - in_s, FALSE)
            AS follows_conflict
    FROM chosen
    WINDOW track AS (PARTITION BY ship_no ORDER BY epoch_s, lon, lat)
)

SELECT
    *,
    sum(
        CASE
            WHEN
                in_s IS NULL OR is_conflict OR follows_conflict OR is_far OR out_s = 0
                OR floor_div(epoch_s, $piece_s) <> floor_div(epoch_s - in_s, $piece_s)
                OR $earlier_s BETWEEN epoch_s - in_s + 1 AND epoch_s THEN 1
            ELSE 0
        END
    ) OVER (PARTITION BY ship_no ORDER BY epoch_s, lon, lat) AS piece_no
FROM marked;

-- step: pieces (view). One row per piece, in order, with the fix before it if that was not examined.
SELECT
    ship_no,
    CAST(piece_no AS BIGINT) AS piece_no,
    count(*) AS n_fixes,
    bool_or(is_conflict) AS is_conflict,
    bool_or(follows_conflict) AS follows_conflict,
    bool_or(coalesce(in_s = 0 OR out_s = 0, FALSE)) AS is_tied,
    min(epoch_s) AS first_s,
    min_by(lon, epoch_s) AS first_lon,
    min_by(lat, epoch_s) AS first_lat,
    max(epoch_s) AS last_s,
    max_by(lon, epoch_s) AS last_lon,
    max_by(lat, epoch_s) AS last_lat,
    max(CASE WHEN follows_skipped THEN epoch_s - in_s END) AS skipped_s,
    max(CASE WHEN follows_skipped THEN last_lon END) AS skipped_lon,
    max(CASE WHEN follows_skipped THEN last_lat END) AS skipped_lat
FROM {examined}
WHERE ship_no % $n_shares = $share
GROUP BY ship_no, piece_no
ORDER BY ship_no, piece_no;

-- step: decided (view). One row per kink.
SELECT
    ship_no,
    epoch_s,
    lon,
    lat,
    CAST(NULL AS INTEGER) AS transmitter_no,
    'impossible acceleration' AS reason
FROM {suspects}
WHERE NOT is_conflict;

-- step: decided (view, when verdicts). The kinks, and the fixes of each piece that has a verdict.
SELECT * FROM {decided}
UNION ALL
SELECT
    examined.ship_no,
    examined.epoch_s,
    examined.lon,
    examined.lat,
    verdicts.transmitter_no,
    verdicts.reason
FROM {examined}
INNER JOIN {verdicts} ON examined.ship_no = verdicts.ship_no AND examined.piece_no = verdicts.piece_no;

-- step: changes. One row per fix that is removed, or that belongs to a further transmitter on its id.
SELECT
    ship_no,
    epoch_s,
    lon,
    lat,
    max(transmitter_no) AS transmitter_no,
    max(reason) AS reason
FROM {decided}
GROUP BY ALL;

-- step: outlier_keys (view). One row per change. It has a key if it removes a fix that has its second to
-- itself.
SELECT CASE WHEN reason <> 'repeated ship and time' THEN fix_key(ship_no, epoch_s) END AS outlier_key
FROM {changes}
ORDER BY ship_no, epoch_s;
