-- One row: how many ids have been used by more than one hull.
SELECT count(DISTINCT vessel_id) AS ids
FROM vessels
WHERE NOT is_latest
