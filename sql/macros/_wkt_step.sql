-- The text that takes a line from a to b. Across 180 degrees it ends one part and starts another, as RFC 7946
-- asks, so that no map draws it round the world.
CREATE OR REPLACE MACRO _wkt_step(lon_a, lat_a, lon_b, lat_b) AS
CASE
    WHEN abs(lon_b - lon_a) > 180
        THEN format(
            '{0} {2}), ({1} {2}, ',
            180 * sign(lon_a)::integer,
            180 * sign(lon_b)::integer,
            lat_a + (lat_b - lat_a) * coalesce((180 - abs(lon_a)) / nullif(360 - abs(lon_b - lon_a), 0), 0)
        )
    ELSE ''
END || lon_b || ' ' || lat_b
