-- A position as well-known text. Name it `geometry` to export it as GeoParquet.
-- Example: SELECT point_wkt(-74.04, 40.69) AS geometry
CREATE OR REPLACE MACRO point_wkt(lon, lat) AS 'POINT (' || lon || ' ' || lat || ')'
