-- Formulas for tracks.

-- The distance between two places that are at most a few kilometres apart. It needs one cosine, where the
-- great circle needs five such functions.
CREATE MACRO short_distance_m(lon_a, lat_a, lon_b, lat_b) AS
radians(earth_radius_m())
* sqrt(square(wrapped_deg(lon_b - lon_a) * cos(radians(lat_a))) + square(lat_b - lat_a));

-- The great-circle distance. Up to about 2 km a plane gives it to a hundredth of a millimetre, three times as
-- fast.
CREATE MACRO segment_length_m(lon_a, lat_a, lon_b, lat_b) AS
CASE
    WHEN abs(lon_b - lon_a) + abs(lat_b - lat_a) < 0.02
        THEN
            radians(earth_radius_m())
            * sqrt(square((lon_b - lon_a) * cos(radians(lat_a + lat_b) / 2)) + square(lat_b - lat_a))
    ELSE great_circle_m(lon_a, lat_a, lon_b, lat_b)
END;

-- Whether two places are more than a distance apart. A cheap upper bound settles nearly every case.
CREATE MACRO is_further_than(distance_m, lon_a, lat_a, lon_b, lat_b) AS
CASE
    WHEN radians(earth_radius_m()) * (abs(lon_b - lon_a) + abs(lat_b - lat_a)) > distance_m
        THEN great_circle_m(lon_a, lat_a, lon_b, lat_b) > distance_m
    ELSE FALSE
END;

-- The direction from one place to another, as one of the eight points of the compass.
CREATE MACRO compass_point(lon_a, lat_a, lon_b, lat_b) AS
list_extract(
    ['S', 'SW', 'W', 'NW', 'N', 'NE', 'E', 'SE', 'S'],
    5 + floor_div(degrees(atan2(wrapped_deg(lon_b - lon_a) * cos(radians(lat_a)), lat_b - lat_a)) + 22.5, 45)
);

-- A ship's number and a time as one positive integer.
CREATE MACRO fix_key(ship_number, time_s) AS ship_number * 549755813888 + time_s;
