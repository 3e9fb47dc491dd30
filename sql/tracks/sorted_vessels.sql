-- A track with its details, in the order of ids.
SELECT * FROM vessels
ORDER BY vessel_id
