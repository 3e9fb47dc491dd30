-- One row for each word of a pair's bitmap that has a bit set: the self-join of level 2.
WITH firsts AS (
    SELECT
        basket,
        code,
        place // 63 AS word,
        CAST(1 AS BIGINT) << (place % 63) AS own_bit
    FROM placed
)

SELECT
    a.code AS first_code,
    b.code,
    a.word,
    bit_or(a.own_bit) AS bits
FROM firsts AS a
INNER JOIN placed AS b ON a.basket = b.basket AND a.code < b.code
GROUP BY a.code, b.code, a.word
