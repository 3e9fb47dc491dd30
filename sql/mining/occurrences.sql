-- Finds the transactions behind sets and rules, by rebuilding the bitmaps of their generators.
-- inputs: sets(node, size, parent, sibling, code, codes, generator),
--     pair_words(first_code, code, word, bits), parent_words(node, first_code, word, bits),
--     words(node, first_code, word, bits), bit_positions(basket, code, bit_no), baskets(basket, item),
--     items(item, code), numbered(itemset_id, generator), measured(rule_id, generator)
-- outputs: generators, first_words, pair_level, next_level, word_baskets, occurrences, itemset_transactions,
--     rule_transactions
-- portable: yes

-- step: generators. One row per generator of some set of a listed size. Its subsets are generators too.
SELECT
    node,
    size,
    parent,
    sibling,
    code,
    codes
FROM {sets}
WHERE node IN (SELECT larger.generator FROM {sets} AS larger WHERE larger.size >= $min_size);

-- step: first_words. One row per word of the bitmap of a generator of one item, in which every bit is set.
SELECT
    generators.node,
    generators.code AS first_code,
    bit_positions.bit_no // 63 AS word,
    bit_or(CAST(1 AS BIGINT) << (bit_positions.bit_no % 63)) AS bits
FROM {generators}
INNER JOIN {bit_positions} ON generators.code = bit_positions.code
WHERE generators.size = 1
GROUP BY ALL;

-- step: pair_level. One row per word with a bit set in the bitmap of a generator of two items.
SELECT
    generators.node,
    pair_words.first_code,
    pair_words.word,
    pair_words.bits
FROM {generators}
INNER JOIN {pair_words} ON generators.parent = pair_words.first_code AND generators.code = pair_words.code
WHERE generators.size = 2;

-- step: next_level. The same for a larger size, from the words of each generator's parent and its sibling.
SELECT
    generators.node,
    parents.first_code,
    parents.word,
    parents.bits & siblings.bits AS bits
FROM {generators}
INNER JOIN {parent_words} AS parents ON generators.parent = parents.node
INNER JOIN {parent_words} AS siblings ON generators.sibling = siblings.node AND parents.word = siblings.word
WHERE generators.size = $size AND (parents.bits & siblings.bits) != 0;

-- step: word_baskets. One row per word of an item, with the transactions that its bits stand for, in order.
SELECT
    code,
    bit_no // 63 AS word,
    list_sort(list(basket)) AS baskets
FROM {bit_positions}
GROUP BY code, bit_no // 63;

-- step: decoded (view). One row per set bit of the words. A lookup table reads 9 bits at a time.
WITH patterns AS (
    SELECT
        patterns.pattern,
        CAST(positions.bit AS INTEGER) + 1 AS place
    FROM range(512) AS patterns (pattern)
    CROSS JOIN range(9) AS positions (bit)
    WHERE (patterns.pattern >> CAST(positions.bit AS INTEGER)) & 1 = 1
),

pieces AS (
    SELECT
        words.node,
        word_baskets.baskets,
        shifts.shift,
        (words.bits >> shifts.shift) & 511 AS pattern
    FROM {words}
    INNER JOIN {word_baskets} ON words.first_code = word_baskets.code AND words.word = word_baskets.word
    CROSS JOIN (VALUES (0), (9), (18), (27), (36), (45), (54)) AS shifts (shift)
    WHERE ((words.bits >> shifts.shift) & 511) != 0
)

SELECT
    pieces.node,
    pieces.baskets[pieces.shift + patterns.place] AS basket
FROM pieces
INNER JOIN patterns ON pieces.pattern = patterns.pattern;

-- step: occurrences (view, unless lists_single_items). One row per generator and transaction that holds it.
SELECT * FROM {decoded};

-- step: occurrences (view, when lists_single_items). A transaction of one item has no bit, so it is added.
SELECT * FROM {decoded}
UNION
SELECT
    generators.node,
    baskets.basket
FROM {baskets}
INNER JOIN {items} ON baskets.item = items.item
INNER JOIN {generators} ON items.code = generators.code
WHERE generators.size = 1;

-- step: itemset_transactions (view). One row per listed set and transaction that holds it.
SELECT
    numbered.itemset_id,
    occurrences.basket AS transaction_id
FROM {numbered}
INNER JOIN {occurrences} ON numbered.generator = occurrences.node
ORDER BY numbered.itemset_id, occurrences.basket;

-- step: rule_transactions (view). One row per rule and transaction that holds both its sides.
SELECT
    measured.rule_id,
    occurrences.basket AS transaction_id
FROM {measured}
INNER JOIN {occurrences} ON measured.generator = occurrences.node
ORDER BY measured.rule_id, occurrences.basket;
