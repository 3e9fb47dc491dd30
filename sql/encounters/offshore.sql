-- A ship's place at a step, far enough from every port.
SELECT
    ship,
    step,
    lon,
    lat
FROM near_ports
WHERE port_chord_m IS NULL OR port_chord_m >= $port_chord_m
