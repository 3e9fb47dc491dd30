-- One row for each word with a bit set in the bitmap of each wanted set of two or more items.
WITH members AS (
    SELECT
        node,
        codes[1] AS first_code,
        len(codes) - 1 AS others,
        unnest(codes) AS code
    FROM wanted
)

SELECT
    members.node,
    members.first_code,
    words.word,
    bit_and(words.bits) AS bits
FROM members
INNER JOIN pair_words AS words ON members.first_code = words.first_code AND members.code = words.code
GROUP BY members.node, members.first_code, members.others, words.word
HAVING count(*) = members.others AND bit_and(words.bits) != 0
