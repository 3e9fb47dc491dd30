-- The cell that holds a position, as `{x, y}`, exactly as in `cooccur`. `side_m` gives square cells instead.
-- Example: SELECT cell_of(-74.04, 40.69), cell_of(-74.04, 40.69, side_m := 500)
CREATE OR REPLACE MACRO cell_of(lon, lat, width_deg := 0.0026, height_deg := 0.0034, side_m := NULL) AS
struct_pack(
    x := (_e7(lon) + 1800000000)
    // _cell_width_e7((_e7(lat) + 900000000) // _cell_height_e7(height_deg, side_m), width_deg, side_m),
    y := (_e7(lat) + 900000000) // _cell_height_e7(height_deg, side_m)
)
