-- A ship that has a position, where the input gives no details.
SELECT
    vessel_id,
    CAST(NULL AS VARCHAR) AS name,
    CAST(NULL AS VARCHAR) AS imo,
    CAST(NULL AS VARCHAR) AS ship_type
FROM raw_ships
