-- The middle of a cell, as `{lon, lat}`. Give it the sizes that `cell_of` had.
-- Example: SELECT cell_centre(cell_of(-74.04, 40.69, side_m := 500), side_m := 500)
CREATE OR REPLACE MACRO cell_centre(cell, width_deg := 0.0026, height_deg := 0.0034, side_m := NULL) AS
CASE WHEN cell['y'] IS NOT NULL THEN struct_pack(
    lon := round(((cell['x'] + 5e-1) * (_cell_width_e7(cell['y'], width_deg, side_m) / 1e7)) % 360 - 180, 7),
    lat := round(least((cell['y'] + 5e-1) * (_cell_height_e7(height_deg, side_m) / 1e7) - 90, 90), 7)
) END
