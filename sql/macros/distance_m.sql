-- The great-circle distance in metres, on the sphere that the analyses use.
-- Example: SELECT distance_m(-74.04, 40.69, -74.01, 40.70)
CREATE OR REPLACE MACRO distance_m(lon_a, lat_a, lon_b, lat_b) AS great_circle_m(lon_a, lat_a, lon_b, lat_b)
