-- One row for each word of a pair's bitmap that has a bit set: the self-join of level 2.
SELECT
    a.code AS first_code,
    b.code,
    a.place // 63 AS word,
    bit_or(CAST(1 AS BIGINT) << (a.place % 63)) AS bits
FROM placed AS a
INNER JOIN placed AS b ON a.basket = b.basket AND a.code < b.code
GROUP BY ALL
