-- A class of trips, as in Table 1 of the paper.
SELECT
    class,
    CASE class
        WHEN 'C1' THEN 'port to port' WHEN 'C2' THEN 'port to sea' WHEN 'C3' THEN 'sea to port'
        ELSE 'sea to sea'
    END AS meaning,
    count(*) AS trips,
    count(*) / sum(count(*)) OVER () AS share,
    count(DISTINCT vessel_id) AS ships,
    CAST(sum(n_positions) AS BIGINT) AS n_positions,
    round(median(distance_m)) AS median_distance_m
FROM trips
GROUP BY class
ORDER BY class
