-- A group. Its place is where it formed.
WITH classes AS (
    SELECT
        group_id,
        list_sort(list(trip_class)) AS trip_classes
    FROM (
        SELECT DISTINCT
            group_id,
            trip_class
        FROM group_members
        WHERE trip_class IS NOT NULL
    ) AS each_once
    GROUP BY group_id
)

SELECT
    numbered.group_id,
    numbered.kind,
    numbered.members,
    CAST(len(numbered.members) AS BIGINT) AS size,
    utc_time(numbered.start_step * $step_s) AS start_ts,
    utc_time(numbered.end_step * $step_s) AS end_ts,
    (numbered.end_step - numbered.start_step) * $step_s AS duration_s,
    numbered.distance_m,
    numbered.mean_speed_kn,
    numbered.lon,
    numbered.lat,
    nearest_ports.port AS nearest_port,
    nearest_ports.port_distance_m,
    classes.trip_classes,
    numbered.is_open
FROM numbered_groups AS numbered
LEFT JOIN nearest_ports ON numbered.group_id = nearest_ports.place_no
LEFT JOIN classes ON numbered.group_id = classes.group_id
ORDER BY numbered.group_id
