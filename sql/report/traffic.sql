-- One row: how much traffic there is, and when.
SELECT
    count(*) AS positions,
    count(DISTINCT vessel_id) AS ships,
    min(ts) AS first_ts,
    max(ts) AS last_ts
FROM stored_positions
