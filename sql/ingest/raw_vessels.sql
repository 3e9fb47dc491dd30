-- A ship that has a position, with the details of the latest hull on its id.
SELECT
    raw_ships.vessel_id,
    identities.name,
    identities.imo,
    identities.ship_type
FROM raw_ships
LEFT JOIN identities ON raw_ships.vessel_id = identities.vessel_id AND identities.is_latest
