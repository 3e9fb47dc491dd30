-- Finds the transactions behind sets and rules, by rebuilding the bitmaps of their generators.
-- inputs: sets(node, size, parent, code, generator), pair_words(first_code, code, word, bits),
--     parent_words(node, first_code, word, bits), words(node, first_code, word, bits),
--     bit_positions(basket, code, bit_no), baskets(basket, item), items(item, code),
--     numbered(itemset_id, generator), measured(rule_id, generator)
-- outputs: generators, pair_level, next_level, occurrences, itemset_transactions, rule_transactions
-- portable: yes

-- step: generators. One row per generator of some set of a listed size. Its parent is among them too.
SELECT
    node,
    size,
    parent,
    code
FROM {sets}
WHERE node IN (SELECT larger.generator FROM {sets} AS larger WHERE larger.size >= $min_size);

-- step: pair_level. One row per word with a bit set in the bitmap of a generator of two items.
SELECT
    generators.node,
    pair_words.first_code,
    pair_words.word,
    pair_words.bits
FROM {generators}
INNER JOIN {pair_words} ON generators.parent = pair_words.first_code AND generators.code = pair_words.code
WHERE generators.size = 2;

-- step: next_level. The same for generators of a larger size, from the words of their parents.
SELECT
    generators.node,
    parent_words.first_code,
    parent_words.word,
    parent_words.bits & pair_words.bits AS bits
FROM {generators}
INNER JOIN {parent_words} ON generators.parent = parent_words.node
INNER JOIN {pair_words}
    ON
        parent_words.first_code = pair_words.first_code
        AND parent_words.word = pair_words.word
        AND generators.code = pair_words.code
WHERE generators.size = $size AND (parent_words.bits & pair_words.bits) != 0;

-- step: set_bits (view). One row per set bit of those words. A lookup table reads 9 bits at a time.
WITH patterns AS (
    SELECT
        patterns.pattern,
        CAST(positions.bit AS INTEGER) AS bit
    FROM range(512) AS patterns (pattern)
    CROSS JOIN range(9) AS positions (bit)
    WHERE (patterns.pattern >> CAST(positions.bit AS INTEGER)) & 1 = 1
),

pieces AS (
    SELECT
        words.node,
        words.first_code,
        words.word * 63 + shifts.shift AS first_bit_no,
        (words.bits >> shifts.shift) & 511 AS pattern
    FROM {words}
    CROSS JOIN (VALUES (0), (9), (18), (27), (36), (45), (54)) AS shifts (shift)
    WHERE ((words.bits >> shifts.shift) & 511) != 0
)

SELECT
    pieces.node,
    pieces.first_code,
    pieces.first_bit_no + patterns.bit AS bit_no
FROM pieces
INNER JOIN patterns ON pieces.pattern = patterns.pattern;

-- step: item_baskets (view, when lists_single_items). One row per item and transaction that holds it.
SELECT DISTINCT
    items.code,
    baskets.basket
FROM {baskets}
INNER JOIN {items} ON baskets.item = items.item;

-- step: item_baskets (view, unless lists_single_items). An item that generates a larger set never occurs alone.
SELECT
    code,
    basket
FROM {bit_positions};

-- step: occurrences. One row per generator and transaction that holds it.
SELECT
    set_bits.node,
    bit_positions.basket
FROM {set_bits}
INNER JOIN {bit_positions}
    ON set_bits.first_code = bit_positions.code AND set_bits.bit_no = bit_positions.bit_no
UNION ALL
SELECT
    generators.node,
    item_baskets.basket
FROM {generators}
INNER JOIN {item_baskets} ON generators.code = item_baskets.code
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
