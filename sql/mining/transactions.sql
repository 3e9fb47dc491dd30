-- Counts the items of the transactions, and makes the bitmaps from which every larger set is counted.
--
-- A bitmap has one bit per transaction, 63 to a word. Each item numbers its own transactions, and the bitmap
-- of a set uses the numbering of the set's rarest item, so bitmaps stay short on sparse and dense data alike.
-- inputs: baskets(basket, item), labels(item, label)
-- outputs: items, bit_positions, totals, pair_words, pair_counts
-- portable: yes

-- step: entries (unless is_distinct). One row per item of a transaction, however often the input repeats it.
SELECT DISTINCT
    basket,
    item
FROM {baskets};

-- step: entries (view, when is_distinct). The input as it is, with any further columns.
SELECT * FROM {baskets};

-- step: basket_sizes. One row per transaction that holds anything.
SELECT
    basket,
    count(*) > 1 AS has_pair
FROM {entries}
GROUP BY basket;

-- step: item_counts (view). One row per item, with the number of transactions that hold it.
SELECT
    item,
    count(*) AS count
FROM {entries}
GROUP BY item;

-- step: labelled (view, when labels). One row per item, with the text that the caller gives it.
SELECT
    item_counts.*,
    labels.label
FROM {item_counts}
INNER JOIN {labels} ON item_counts.item = labels.item;

-- step: labelled (view, unless labels). One row per item, which is its own text.
SELECT
    *,
    CAST(item AS VARCHAR) AS label
FROM {item_counts};

-- step: items. One row per item. Codes run from the rarest, so the frequent items are the last at any threshold.
SELECT
    item,
    label,
    count,
    CAST(row_number() OVER (ORDER BY count, label) AS INTEGER) AS code
FROM {labelled};

-- step: bit_positions. One row per item of a transaction that holds two or more, with the item's bit for it.
SELECT
    entries.* EXCLUDE (item),
    items.code,
    CAST(row_number() OVER (PARTITION BY items.code ORDER BY entries.basket) - 1 AS INTEGER) AS bit_no
FROM {entries}
INNER JOIN {items} ON entries.item = items.item
WHERE entries.basket IN (SELECT basket_sizes.basket FROM {basket_sizes} WHERE basket_sizes.has_pair);

-- step: totals. One row.
SELECT
    (SELECT count(*) FROM {basket_sizes}) AS filled,
    count(*) AS items,
    CAST(coalesce(sum(count), 0) AS BIGINT) AS entries,
    coalesce(max(count), 0) AS highest_count
FROM {items};

-- step: pair_words. One row per word with a bit set in the bitmap of a pair: the self-join of level 2.
WITH firsts AS (
    SELECT
        basket,
        code,
        bit_no // 63 AS word,
        CAST(1 AS BIGINT) << (bit_no % 63) AS own_bit
    FROM {bit_positions}
    WHERE code > $rare_items
)

SELECT
    a.code AS first_code,
    b.code,
    a.word,
    bit_or(a.own_bit) AS bits
FROM firsts AS a
INNER JOIN {bit_positions} AS b ON a.basket = b.basket AND a.code < b.code
WHERE b.code > $rare_items
GROUP BY a.code, b.code, a.word;

-- step: pair_counts. One row per pair that reaches the count, with the length of its bitmap.
SELECT
    first_code,
    code,
    CAST(sum(bit_count(bits)) AS BIGINT) AS count,
    count(*) AS words
FROM {pair_words}
GROUP BY first_code, code
HAVING sum(bit_count(bits)) >= $min_count;
