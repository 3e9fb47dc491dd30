-- Packs the patterns that hold each item into 64-bit words, so that NumPy can count any rule.
-- A block is a set of accidents that is counted apart from the others, such as those of one severity.
-- inputs: blocks(pattern, block, records), pattern_items(pattern, item)
-- outputs: words, item_words
-- portable: no

-- step: bit_positions. One row per bit. The count of a pattern is split into powers of two, so a pattern
-- that occurs 5 times has one bit in a word whose bits count 4, and one in a word whose bits count 1.
WITH numbered AS (
    SELECT
        blocks.pattern,
        blocks.block,
        powers.power,
        row_number() OVER (PARTITION BY blocks.block, powers.power ORDER BY blocks.pattern) - 1 AS place
    FROM {blocks}
    INNER JOIN range(40) AS powers (power) ON (blocks.records >> powers.power) & 1 = 1
)

SELECT
    pattern,
    block,
    dense_rank() OVER (ORDER BY block, power, place // 64) - 1 AS word,
    CAST(1 AS UBIGINT) << CAST(place % 64 AS UBIGINT) AS bit,
    CAST(1 AS BIGINT) << power AS records_per_bit
FROM numbered;

-- step: words (view). One row per word, in order.
SELECT
    block,
    records_per_bit
FROM {bit_positions}
GROUP BY word, block, records_per_bit
ORDER BY word;

-- step: item_words (view). One row per word of an item in `$labels`, whose place there is its number.
SELECT
    wanted.place - 1 AS item_no,
    bit_positions.word,
    bit_or(bit_positions.bit) AS bits
FROM unnest(CAST($labels AS VARCHAR[])) WITH ORDINALITY AS wanted (item, place)
INNER JOIN {pattern_items} ON wanted.item = pattern_items.item
INNER JOIN {bit_positions} ON pattern_items.pattern = bit_positions.pattern
GROUP BY ALL;
