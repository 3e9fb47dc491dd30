-- One row: the transactions that hold a whole candidate.
WITH covered AS (
    SELECT
        first_code,
        word,
        bit_or(bits) AS bits
    FROM wanted_words
    GROUP BY first_code, word
)

SELECT count(DISTINCT placed.basket)
FROM placed
INNER JOIN covered ON placed.code = covered.first_code AND placed.place // 63 = covered.word
WHERE (covered.bits >> (placed.place % 63)) & 1 = 1
