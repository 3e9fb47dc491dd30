-- A group with its members' ids and its path. It is open if it reaches a step that may still change.
WITH ids AS (
    SELECT list_sort(list(vessel_id)) AS vessel_ids FROM ship_numbers
),

paths AS (
    SELECT
        group_no,
        list({ 'step': step, 'lon': lon, 'lat': lat }) AS path,
        arg_min(lon, step) AS lon,
        arg_min(lat, step) AS lat
    FROM waypoints
    GROUP BY group_no
)

SELECT
    wanted.group_no,
    wanted.kind,
    list_transform(wanted.members, lambda ship_no: ids.vessel_ids[ship_no]) AS members,
    wanted.start_step,
    wanted.end_step,
    wanted.distance_m,
    wanted.mean_speed_kn,
    paths.lon,
    paths.lat,
    paths.path,
    wanted.end_step >= $open_step AS is_open
FROM wanted
INNER JOIN paths ON wanted.group_no = paths.group_no
CROSS JOIN ids
