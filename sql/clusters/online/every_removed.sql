-- A position that cleaning has removed so far, or that came too late for this run.
SELECT * FROM clusters_state.removed
UNION ALL
SELECT
    reason,
    vessel_id,
    ts,
    lon,
    lat
FROM recent_removed
WHERE NOT is_final
UNION ALL
SELECT * FROM late
