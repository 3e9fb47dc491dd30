-- One row a generation of the genetic search, averaged over the runs that reached it.
SELECT
    generation,
    count(*) AS runs,
    avg(best_fitness) AS best_fitness,
    avg(mean_fitness) AS mean_fitness,
    avg(entropy) AS entropy,
    avg(rules) AS rules
FROM accidents.generations
GROUP BY generation
QUALIFY
    (row_number() OVER (ORDER BY generation) - 1) % ceil(count(*) OVER () / $points) = 0
    OR generation = max(generation) OVER ()
ORDER BY generation
