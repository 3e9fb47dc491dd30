-- Where each track of an id was last seen, as of the last final step.
SELECT
    raw_ships.ship,
    tracks.track_no,
    tracks.epoch_s,
    tracks.lon,
    tracks.lat
FROM clusters_state.tracks AS tracks
INNER JOIN raw_ships ON tracks.shared_id = raw_ships.vessel_id
