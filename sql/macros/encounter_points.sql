-- A row of `encounters.encounters`, with its place as `geometry`.
-- Example: FROM encounter_points
CREATE OR REPLACE VIEW encounter_points AS
SELECT
    encounters.*,  -- noqa: AM04
    point_wkt(encounters.lon, encounters.lat) AS geometry
FROM encounters.encounters
