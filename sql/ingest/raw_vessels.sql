-- A ship that has a position, with the details of the latest hull on its id.
SELECT
    raw_ships.vessel_id,
    ais_identities.name,
    ais_identities.imo,
    ais_identities.ship_type
FROM raw_ships
LEFT JOIN ais_identities ON raw_ships.vessel_id = ais_identities.vessel_id AND ais_identities.is_latest
