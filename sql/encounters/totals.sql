-- One row: the encounters, their pairs of ships, and the slowest meeting that was too fast.
SELECT
    count(*) AS encounters,
    count(DISTINCT vessel_a || ' ' || vessel_b) AS pairs,
    (
        SELECT min(median_speed_kn) FROM meetings
        WHERE median_speed_kn >= $median_speed_kn
    ) AS next_speed_kn
FROM encounters
