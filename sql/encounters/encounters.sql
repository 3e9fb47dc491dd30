-- An encounter: a long and slow meeting of two ships at sea. vessel_a sorts before vessel_b.
SELECT
    row_number() OVER (ORDER BY meetings.place_no) AS encounter_id,
    a.vessel_id AS vessel_a,
    b.vessel_id AS vessel_b,
    utc_time(meetings.start_step * $step_s) AS start_ts,
    utc_time(meetings.end_step * $step_s) AS end_ts,
    (meetings.end_step - meetings.start_step) * $step_s AS duration_s,
    meetings.lon,
    meetings.lat,
    meetings.median_distance_m,
    round(meetings.median_speed_kn, 3) AS median_speed_kn,
    nearest_ports.port AS nearest_port,
    nearest_ports.port_distance_m,
    details_a.name AS name_a,
    details_b.name AS name_b,
    details_a.ship_type AS ship_type_a,
    details_b.ship_type AS ship_type_b
FROM meetings
INNER JOIN ship_numbers AS a ON meetings.ship_a = a.ship_no
INNER JOIN ship_numbers AS b ON meetings.ship_b = b.ship_no
LEFT JOIN nearest_ports ON meetings.place_no = nearest_ports.place_no
LEFT JOIN sorted_vessels AS details_a ON a.vessel_id = details_a.vessel_id
LEFT JOIN sorted_vessels AS details_b ON b.vessel_id = details_b.vessel_id
ANTI JOIN moored ON meetings.place_no = moored.place_no
WHERE meetings.median_speed_kn < $median_speed_kn
ORDER BY encounter_id
