-- One row a frequent pair.
SELECT
    CAST(words.first_code AS BIGINT) AS parent,
    CAST(words.code AS BIGINT) AS sibling,
    words.code,
    CAST(sum(bit_count(words.bits)) AS BIGINT) AS count,
    count(*) AS words
FROM pair_words AS words
ANTI JOIN excluded ON words.first_code = excluded.low_code AND words.code = excluded.high_code
GROUP BY words.first_code, words.code
HAVING sum(bit_count(words.bits)) >= $min_count
