-- Degrees as whole 1e-7 degrees, in which cell borders are exact.
CREATE OR REPLACE MACRO _e7(angle_deg) AS cast(round(angle_deg * 1e7) AS bigint)
