-- Counts the items of the transactions, and makes the bitmaps from which every larger set is counted.
--
-- A bitmap has one bit per transaction, 63 to a word. Each item numbers its own transactions, and the bitmap
-- of a set uses the numbering of the set's rarest item, so bitmaps stay short on sparse and dense data alike.
-- inputs: baskets(basket, item), labels(item, label)
-- outputs: sorted_rows, entries, items, shared, bit_positions, totals, sparsity, pair_words, pair_counts
-- portable: yes

-- step: sorted_rows. The input in order. One sort finds the repeats and the transactions of a single item,
-- and it makes the self-join below about twice as fast, as the rows of a transaction then lie together.
SELECT
    basket,
    item
FROM {baskets}
ORDER BY basket, item;

-- step: entries. One row per item of a transaction, however often the input repeats it.
WITH compared AS (
    SELECT
        basket,
        item,
        coalesce(lag(basket) OVER presorted != basket, TRUE) AS is_first,
        lag(item) OVER presorted AS previous_item
    FROM {sorted_rows}
    WINDOW presorted AS (PARTITION BY basket ORDER BY item)
)

SELECT
    basket,
    item,
    is_first,
    coalesce(NOT is_first OR NOT lead(is_first) OVER presorted, FALSE) AS is_shared
FROM compared
WHERE is_first OR item != previous_item
WINDOW presorted AS (PARTITION BY basket ORDER BY item);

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

-- step: items. One row per item. Codes run from the rarest, so the frequent items are the last at any
-- threshold.
SELECT
    item,
    label,
    count,
    CAST(row_number() OVER (ORDER BY count, label) AS INTEGER) AS code
FROM {labelled};

-- step: shared. One row per item of a transaction that holds two or more.
SELECT
    entries.basket,
    items.code
FROM {entries}
INNER JOIN {items} ON entries.item = items.item
WHERE entries.is_shared;

-- step: bit_positions. The same rows, each with the number of its bit among those of its item.
SELECT
    basket,
    code,
    CAST(row_number() OVER (PARTITION BY code ORDER BY basket) - 1 AS INTEGER) AS bit_no
FROM {shared};

-- step: totals. One row.
SELECT
    (SELECT count(*) FROM {entries} WHERE is_first) AS filled,
    count(*) AS items,
    CAST(coalesce(sum(count), 0) AS BIGINT) AS entries,
    coalesce(max(count), 0) AS highest_count
FROM {items};

-- step: sparsity (view). One row: whether the transactions hold fewer pairs than the items could form.
WITH sizes AS (
    SELECT count(*) AS n
    FROM {shared}
    WHERE code > $rare_items
    GROUP BY basket
)

SELECT coalesce(sum(n * (n - 1)) < square(CAST($frequent_items AS BIGINT)), FALSE) AS is_sparse FROM sizes;

-- step: pairs (view). One row per pair of frequent items in a transaction: the self-join of level 2.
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
    a.own_bit
FROM firsts AS a
INNER JOIN {shared} AS b ON a.basket = b.basket AND a.code < b.code
WHERE b.code > $rare_items;

-- step: frequent_keys (when is_sparse). One row per pair that reaches the count. On sparse data nearly all
-- pairs are rare, and it is cheaper to count them first than to give each a bitmap.
SELECT
    first_code,
    code
FROM {pairs}
GROUP BY first_code, code
HAVING count(*) >= $min_count;

-- step: wanted_pairs (view, when is_sparse). The rows of those pairs. One key keeps this join the last.
SELECT * FROM {pairs}
WHERE first_code * 2147483648 + code IN (SELECT k.first_code * 2147483648 + k.code FROM {frequent_keys} AS k);

-- step: wanted_pairs (view, unless is_sparse). The rows of every pair.
SELECT * FROM {pairs};

-- step: pair_words. One row per word with a bit set in the bitmap of a pair.
SELECT
    first_code,
    code,
    word,
    bit_or(own_bit) AS bits
FROM {wanted_pairs}
GROUP BY first_code, code, word;

-- step: pair_counts. One row per pair that reaches the count, with the length of its bitmap.
SELECT
    first_code,
    code,
    CAST(sum(bit_count(bits)) AS BIGINT) AS count,
    count(*) AS words
FROM {pair_words}
GROUP BY first_code, code
HAVING sum(bit_count(bits)) >= $min_count;
