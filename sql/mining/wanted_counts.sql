-- One row a wanted set that reaches the count.
WITH counts AS (
    SELECT
        node,
        CAST(sum(bit_count(bits)) AS BIGINT) AS count
    FROM wanted_words
    GROUP BY node
    HAVING sum(bit_count(bits)) >= $min_count
)

SELECT
    wanted.codes,
    counts.count
FROM counts
INNER JOIN wanted ON counts.node = wanted.node
UNION ALL
SELECT
    wanted.codes,
    items.count
FROM wanted
INNER JOIN items ON wanted.codes[1] = items.code
WHERE len(wanted.codes) = 1
