-- One row for each word with a bit set in the bitmap of a wanted set of this size. Its parent is wanted too.
SELECT
    wanted.node,
    parents.first_code,
    parents.word,
    parents.bits & words.bits AS bits
FROM wanted
INNER JOIN wanted_words AS parents ON wanted.parent = parents.node
INNER JOIN pair_words AS words
    ON parents.first_code = words.first_code AND parents.word = words.word AND wanted.code = words.code
WHERE wanted.size = $size AND (parents.bits & words.bits) != 0
