-- The middle of a group at a time.
WITH points AS (
    SELECT
        group_id,
        unnest(path) AS point
    FROM numbered_groups
)

SELECT
    group_id,
    utc_time(point.step * $step_s) AS ts,
    point.lon,
    point.lat
FROM points
ORDER BY group_id, ts
