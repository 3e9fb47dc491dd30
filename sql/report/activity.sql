-- One row a period with traffic, and the ships seen in it.
SELECT
    time_bucket(to_hours($hours), ts) AS ts,
    count(DISTINCT vessel_id) AS ships
FROM stored_positions
GROUP BY ALL
ORDER BY ALL
