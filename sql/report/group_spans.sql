-- One row a ship of a mapped group, with the group's span of time.
SELECT
    group_id AS map_id,
    unnest(members) AS vessel_id,
    start_ts,
    end_ts
FROM clusters.groups
WHERE list_contains($ids, group_id)
