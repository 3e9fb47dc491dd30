-- One row for each word with a bit set in the bitmap of a wanted set of two items.
SELECT
    wanted.node,
    words.first_code,
    words.word,
    words.bits
FROM wanted
INNER JOIN pair_words AS words ON wanted.parent = words.first_code AND wanted.code = words.code
WHERE wanted.size = 2
