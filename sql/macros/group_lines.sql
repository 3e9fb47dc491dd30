-- A row of `clusters.groups`, with the path of its middle as `geometry`.
-- Example: FROM group_lines WHERE size >= 5
CREATE OR REPLACE VIEW group_lines AS
WITH steps AS (
    SELECT
        group_paths.group_id,
        group_paths.ts,
        _wkt_step(
            lag(group_paths.lon) OVER in_time,
            lag(group_paths.lat) OVER in_time,
            group_paths.lon,
            group_paths.lat
        ) AS step
    FROM clusters.group_paths
    WINDOW in_time AS (PARTITION BY group_paths.group_id ORDER BY group_paths.ts)
),

paths AS (
    SELECT
        group_id,
        _wkt_line(step, ts) AS geometry
    FROM steps
    GROUP BY group_id
)

SELECT
    groups.*,  -- noqa: AM04
    paths.geometry
FROM clusters.groups
INNER JOIN paths ON groups.group_id = paths.group_id
ORDER BY paths.group_id
