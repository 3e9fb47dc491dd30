-- One row: the ships of this load, and its first and last time.
SELECT
    count(DISTINCT vessel_id) AS ships,
    min(first_ts) AS first_ts,
    max(last_ts) AS last_ts
FROM given_sightings
