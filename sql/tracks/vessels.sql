-- A track with the details that were broadcast under its id.
SELECT
    keys.vessel_id,
    raw_vessels.name,
    raw_vessels.imo,
    raw_vessels.ship_type
FROM track_keys AS keys
INNER JOIN raw_vessels ON keys.shared_id = raw_vessels.vessel_id
