-- One row a ship in an instance, with a bit for each moment after which it has a fix within `$together_s`.
-- The ends of stays are the only moments worth trying. A crowded instance takes more than one word.
WITH moments AS (
    SELECT
        basket,
        last_s AS moment_s,
        CAST(row_number() OVER (PARTITION BY basket ORDER BY last_s) - 1 AS INTEGER) AS place
    FROM stays
)

SELECT
    stays.basket,
    stays.code,
    moments.place // 63 AS word,
    bit_or(CASE
        WHEN moments.moment_s BETWEEN stays.first_s - $together_s AND stays.last_s
            THEN CAST(1 AS BIGINT) << (moments.place % 63)
        ELSE 0
    END) AS bits,
    min(stays.first_s) AS first_s,
    max(stays.last_s) AS last_s
FROM stays
INNER JOIN moments ON stays.basket = moments.basket
GROUP BY stays.basket, stays.code, moments.place // 63
