-- A fix that passed its examination or has a shared id, with its track. Of those in one second of one track,
-- the one furthest west, then south, has rank 1 and stays.
WITH labelled AS (
    SELECT
        fixes.ship,
        fixes.epoch_s,
        fixes.lon,
        fixes.lat,
        fixes.sog,
        fixes.known_track_no,
        last_value(switches.track_no IGNORE NULLS)
            OVER (PARTITION BY fixes.ship ORDER BY fixes.fix_no)
            AS track_no
    FROM shared_fixes AS fixes
    LEFT JOIN switches ON fixes.ship = switches.ship AND fixes.fix_no = switches.fix_no
),

fixes AS (
    SELECT
        ship,
        track_no,
        epoch_s,
        lon,
        lat,
        sog,
        FALSE AS is_context
    FROM labelled
    WHERE known_track_no IS NULL
    UNION ALL
    SELECT
        ship,
        1 AS track_no,
        epoch_s,
        lon,
        lat,
        sog,
        is_context
    FROM verdicts
    ANTI JOIN shared_ships ON verdicts.ship = shared_ships.ship
    WHERE reason IS NULL
)

SELECT
    *,
    row_number() OVER (PARTITION BY ship, track_no, epoch_s ORDER BY lon, lat) AS rank_in_second
FROM fixes
