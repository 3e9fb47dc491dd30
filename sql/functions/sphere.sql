-- Formulas on a sphere with the Earth's mean radius, 6,371,008.8 m. Angles are in degrees.

CREATE MACRO earth_radius_m() AS 6371008.8e0;

CREATE MACRO square(x) AS x * x;

CREATE MACRO haversine(lon_a, lat_a, lon_b, lat_b) AS
square(sin(radians(lat_b - lat_a) / 2))
+ cos(radians(lat_a)) * cos(radians(lat_b)) * square(sin(radians(lon_b - lon_a) / 2));

-- The last factor keeps antipodes within the range of asin. Clamping with `least` would turn NULL into 1.
CREATE MACRO great_circle_m(lon_a, lat_a, lon_b, lat_b) AS
2 * earth_radius_m() * asin(sqrt(haversine(lon_a, lat_a, lon_b, lat_b) * 0.999999999999999e0));

-- Earth-centred coordinates in metres, in which neither the 180th meridian nor a pole is special.
CREATE MACRO earth_x(lon_deg, lat_deg) AS earth_radius_m() * cos(radians(lat_deg)) * cos(radians(lon_deg));

CREATE MACRO earth_y(lon_deg, lat_deg) AS earth_radius_m() * cos(radians(lat_deg)) * sin(radians(lon_deg));

CREATE MACRO earth_z(lat_deg) AS earth_radius_m() * sin(radians(lat_deg));

-- The place that an Earth-centred vector of any length points at.
CREATE MACRO earth_lon(x_m, y_m) AS degrees(atan2(y_m, x_m));

CREATE MACRO earth_lat(x_m, y_m, z_m) AS degrees(atan2(z_m, sqrt(square(x_m) + square(y_m))));

-- The squared length of the straight line between two Earth-centred points.
CREATE MACRO chord_m2(x_a, y_a, z_a, x_b, y_b, z_b) AS
square(x_a - x_b) + square(y_a - y_b) + square(z_a - z_b);

-- The great-circle distance over a chord, given the chord's squared length.
CREATE MACRO arc_m(squared_m2) AS
2 * earth_radius_m() * asin(sqrt(squared_m2) / (2 * earth_radius_m()) * 0.999999999999999e0);

-- A longitude, or the difference of two, brought into the range from -180 to 180.
CREATE MACRO wrapped_deg(angle_deg) AS
CASE WHEN angle_deg > 180 THEN angle_deg - 360 WHEN angle_deg < -180 THEN angle_deg + 360 ELSE angle_deg END;
