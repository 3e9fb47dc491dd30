-- A hull that has used an id, in a fixed order.
SELECT * FROM identities
ORDER BY vessel_id, first_ts, imo, name
