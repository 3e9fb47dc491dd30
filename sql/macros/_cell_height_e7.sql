-- The height of a cell, in 1e-7 degrees.
CREATE OR REPLACE MACRO _cell_height_e7(height_deg, side_m) AS _e7(coalesce(side_m / $degree_m, height_deg))
