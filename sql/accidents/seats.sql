-- One row a bit of the bitmaps. A record that occurs 5 times sits once in a word that counts 4 a bit, and
-- once in a word that counts 1. The words of one severity are neighbours.
WITH placed AS (
    SELECT
        patterns.pattern,
        patterns.severity,
        powers.power,
        row_number() OVER (
            PARTITION BY patterns.severity, powers.power ORDER BY patterns.pattern
        ) - 1 AS place
    FROM patterns
    INNER JOIN range(40) AS powers (power) ON (patterns.records >> powers.power) & 1 = 1
)

SELECT
    pattern,
    dense_rank() OVER (ORDER BY severity, power, place // 64) - 1 AS word,
    CAST(1 AS UBIGINT) << CAST(place % 64 AS UBIGINT) AS bit,
    CAST(1 AS BIGINT) << power AS records_per_bit
FROM placed
