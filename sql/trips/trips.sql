-- A trip. Its distance is added up in whole millimetres, which gives the same sum in any order.
WITH distances AS (
    SELECT
        trip_id,
        sum(CAST(round(hop_m * 1000) AS BIGINT)) / 1e3 AS distance_m
    FROM trip_fixes
    WHERE NOT is_first
    GROUP BY trip_id
)

SELECT
    trips.trip_id,
    trips.vessel_id,
    utc_time(trips.start_s) AS start_ts,
    utc_time(trips.end_s) AS end_ts,
    trips.class,
    trips.origin,
    trips.destination,
    trips.n_positions,
    distances.distance_m,
    distances.distance_m / nullif(trips.end_s - trips.start_s, 0) / $knot_m_per_s AS mean_speed_kn
FROM numbered_trips AS trips
INNER JOIN distances ON trips.trip_id = distances.trip_id
ORDER BY trips.trip_id
