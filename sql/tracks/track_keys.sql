-- A track, with a key of the same type as a ship's. Track 1 has the ship's own key and id.
WITH tracks AS (
    SELECT
        ship,
        track_no
    FROM ranked_fixes
    UNION
    SELECT
        ship,
        track_no
    FROM earlier_tracks
)

SELECT
    tracks.ship,
    tracks.track_no,
    CASE WHEN tracks.track_no = 1 THEN tracks.ship ELSE spare_key END AS track,
    raw_ships.vessel_id AS shared_id,
    raw_ships.vessel_id
    || CASE WHEN tracks.track_no = 1 THEN '' ELSE '#' || CAST(tracks.track_no AS VARCHAR) END AS vessel_id
FROM tracks
INNER JOIN raw_ships ON tracks.ship = raw_ships.ship
