-- A track's key and id.
SELECT
    track AS ship,
    vessel_id
FROM track_keys
