-- One row if any ship has a detail.
SELECT vessel_id FROM ais_identities
WHERE coalesce(name, imo, ship_type) IS NOT NULL
LIMIT 1
