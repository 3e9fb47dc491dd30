-- A group that sailed far together, for the printout. A convoy that is also a flock is shown once.
SELECT
    min(group_id) AS group_id,
    CASE WHEN count(*) = 2 THEN 'both' ELSE min(kind) END AS kind,
    size,
    start_ts,
    duration_s // 60 AS minutes,
    round(distance_m / 1000, 1) AS km,
    round(mean_speed_kn, 1) AS knots,
    nearest_port,
    members
FROM (
    SELECT * FROM described_groups
    ORDER BY distance_m DESC, group_id ASC
    LIMIT 20
) AS furthest
GROUP BY size, start_ts, duration_s, distance_m, mean_speed_kn, nearest_port, members
ORDER BY distance_m DESC, group_id ASC
LIMIT 10
