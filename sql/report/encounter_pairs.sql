-- One row: the pair of ships that met most often, and the number of pairs.
SELECT
    vessel_a,
    vessel_b,
    count(*) AS encounters,
    count(*) OVER () AS pairs
FROM encounters.encounters
GROUP BY vessel_a, vessel_b
ORDER BY count(*) DESC, vessel_a ASC, vessel_b ASC
LIMIT 1
