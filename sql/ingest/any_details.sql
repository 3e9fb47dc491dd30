-- One row if any ship has a detail.
SELECT vessel_id FROM identities
WHERE coalesce(name, imo, ship_type) IS NOT NULL
LIMIT 1
