-- One row a mapped group, with its path thinned to about so many points.
WITH thinned AS (
    SELECT *
    FROM clusters.group_paths
    WHERE list_contains($ids, group_id)
    WINDOW whole AS (PARTITION BY group_id)
    QUALIFY
        (row_number() OVER (PARTITION BY group_id ORDER BY ts) - 1) % ceil(count(*) OVER whole / $points) = 0
        OR ts = max(ts) OVER whole
)

SELECT
    group_id,
    list(lon ORDER BY ts) AS lon,
    list(lat ORDER BY ts) AS lat
FROM thinned
GROUP BY group_id
ORDER BY group_id
