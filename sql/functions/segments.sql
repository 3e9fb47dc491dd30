-- A ship's speed over a segment. Within a minute, GPS scatter can outweigh the movement, so the speed of
-- the fix that ends the segment is used there.
CREATE MACRO segment_speed_kn(length_m, time_s, fix_speed_kn) AS
CASE WHEN time_s < 60 THEN fix_speed_kn ELSE length_m * 3600e0 / 1852 / time_s END;
