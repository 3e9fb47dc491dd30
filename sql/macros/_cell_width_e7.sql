-- The width of the cells in row y, in 1e-7 degrees. Square cells take more of them towards the poles.
CREATE OR REPLACE MACRO _cell_width_e7(y, width_deg, side_m) AS
CASE
    WHEN side_m IS NULL THEN _e7(width_deg)
    ELSE cast(floor(
        _cell_height_e7(NULL, side_m)
        / greatest(cos(radians((y + 0.5) * _cell_height_e7(NULL, side_m) / 1e7 - 90)), 1e-6)
    ) AS bigint)
END
