-- The stay that each track was in at its last fix up to the last final step, and that fix.
SELECT
    ships.ship,
    tracks.*
FROM clusters_state.tracks AS tracks
INNER JOIN ships ON tracks.vessel_id = ships.vessel_id
