-- A hull that has used an id, in a fixed order.
SELECT * FROM ais_identities
ORDER BY vessel_id, first_ts, imo, name
