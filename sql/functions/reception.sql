-- The grid on which reception is judged around a silence. Nine cells reach about as far as a ship's radio.

CREATE MACRO reception_cell_deg() AS 0.25e0;

CREATE MACRO reception_cell(lon_deg, lat_deg) AS
floor_div(lat_deg + 91, reception_cell_deg()) * 1440 + floor_div(lon_deg + 360, reception_cell_deg()) % 1440;
