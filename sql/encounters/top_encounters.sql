-- A long encounter, for the printout.
SELECT
    coalesce(name_a || ' (' || vessel_a || ')', vessel_a) AS vessel_a,
    coalesce(name_b || ' (' || vessel_b || ')', vessel_b) AS vessel_b,
    start_ts,
    round(duration_s / 3600, 1) AS hours,
    round(lat, 3) AS lat,
    round(lon, 3) AS lon,
    round(median_distance_m) AS apart_m,
    round(median_speed_kn, 1) AS knots,
    nearest_port,
    round(port_distance_m / 1000) AS port_km
FROM encounters
ORDER BY duration_s DESC, encounter_id ASC
LIMIT 10
