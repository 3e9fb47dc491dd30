-- One level of Apriori as the papers run it, where support is a share of the transactions that are left.
-- The threshold falls from level to level, so a kept set may have subsets that were not kept. Sets are
-- therefore lists of codes here, and go into the prefix tree only at the end.
-- inputs: items(code, count), bit_positions(basket, code, bit_no), pair_words(first_code, code, word, bits),
--     excluded(low_code, high_code), sets(codes, count), kept(codes), tree(codes),
--     parents(node, parent, code, codes)
-- outputs: frequent_items, join_size, candidates, sides, words, touching, containing, counts, confident,
--     tree_level, kept_nodes
-- portable: yes

-- step: frequent_items. One row per kept set of level 1.
SELECT
    [code] AS codes,
    count
FROM {items}
WHERE count >= $min_count;

-- step: immediate_subsets (view). One row per set in hand and subset of it that has one item less.
WITH members AS (
    SELECT
        codes,
        count,
        unnest(codes) AS code
    FROM {sets}
)

SELECT
    codes,
    count,
    code,
    list_filter(codes, lambda other: other != code) AS subset
FROM members;

-- step: join_size (view). One row: how many pairs of the sets differ in one item.
WITH sharing AS (
    SELECT count(*) AS supersets
    FROM {immediate_subsets}
    GROUP BY subset
)

SELECT CAST(coalesce(sum(supersets * (supersets - 1) // 2), 0) AS BIGINT) AS unions FROM sharing;

-- step: unions (view). One row per union of two sets that differ in one item.
SELECT DISTINCT list_sort(list_append(a.codes, b.code)) AS codes
FROM {immediate_subsets} AS a
INNER JOIN {immediate_subsets} AS b ON a.subset = b.subset AND a.code < b.code;

-- step: allowed (view, when excluded). The unions that hold no exclusive pair.
SELECT unions.codes
FROM {unions}
ANTI JOIN {excluded}
    ON list_contains(unions.codes, excluded.low_code) AND list_contains(unions.codes, excluded.high_code);

-- step: allowed (view, unless excluded). Every union.
SELECT codes FROM {unions};

-- step: candidates. One row per candidate of the next level.
SELECT
    row_number() OVER (ORDER BY codes) AS node,
    codes
FROM {allowed};

-- step: sides. One row per set that rules need the count of: an immediate subset, or a kept set of that size.
-- The steps below count these in place of the candidates.
WITH both_kinds AS (
    SELECT subset AS codes FROM {immediate_subsets}
    UNION
    SELECT codes FROM {kept}
)

SELECT
    row_number() OVER (ORDER BY codes) AS node,
    codes
FROM both_kinds;

-- step: words. One row per word with a bit set in the bitmap of a candidate of two or more items.
WITH members AS (
    SELECT
        node,
        codes[1] AS first_code,
        len(codes) - 1 AS others,
        unnest(codes) AS code
    FROM {candidates}
)

SELECT
    members.node,
    members.first_code,
    pair_words.word,
    bit_and(pair_words.bits) AS bits
FROM members
INNER JOIN {pair_words} ON members.first_code = pair_words.first_code AND members.code = pair_words.code
GROUP BY members.node, members.first_code, members.others, pair_words.word
HAVING count(*) = members.others AND bit_and(pair_words.bits) != 0;

-- step: touching (view). One row: the transactions that hold any item of a candidate.
-- Those that hold one item alone have no bit, so they are the rest of that item's count.
WITH members AS (
    SELECT unnest(codes) AS code FROM {candidates}
),

shared AS (
    SELECT
        count(DISTINCT basket) AS baskets,
        count(*) AS entries
    FROM {bit_positions}
    WHERE code IN (SELECT members.code FROM members)
),

whole AS (
    SELECT sum(count) AS entries
    FROM {items}
    WHERE code IN (SELECT members.code FROM members)
)

SELECT CAST(shared.baskets + whole.entries - shared.entries AS BIGINT) AS transactions
FROM shared
CROSS JOIN whole;

-- step: containing (view). One row: the transactions that hold a whole candidate.
WITH covered AS (
    SELECT
        first_code,
        word,
        bit_or(bits) AS bits
    FROM {words}
    GROUP BY first_code, word
)

SELECT count(DISTINCT bit_positions.basket) AS transactions
FROM {bit_positions}
INNER JOIN covered ON bit_positions.code = covered.first_code AND bit_positions.bit_no // 63 = covered.word
WHERE (covered.bits >> (bit_positions.bit_no % 63)) & 1 = 1;

-- step: counts. One row per candidate that occurs at all.
WITH summed AS (
    SELECT
        node,
        CAST(sum(bit_count(bits)) AS BIGINT) AS count
    FROM {words}
    GROUP BY node
)

SELECT
    candidates.codes,
    summed.count
FROM summed
INNER JOIN {candidates} ON summed.node = candidates.node
UNION ALL
SELECT
    candidates.codes,
    items.count
FROM {candidates}
INNER JOIN {items} ON candidates.codes[1] = items.code
WHERE len(candidates.codes) = 1;

-- step: confident. One row per set with a confident rule that has one item on the right: DQCPEA's second
-- test.
SELECT DISTINCT
    immediate_subsets.codes,
    immediate_subsets.count
FROM {immediate_subsets}
INNER JOIN {counts} ON immediate_subsets.subset = counts.codes
WHERE share_at_least(immediate_subsets.count, counts.count, $confidence_over, $confidence_under);

-- step: tree_level. One row per set in hand, in the form in which the prefix tree takes a level.
SELECT
    parents.node AS parent,
    siblings.node AS sibling,
    sets.codes[$size] AS code,
    sets.count
FROM {sets}
INNER JOIN {parents} ON list_slice(sets.codes, 1, $size - 1) = parents.codes
INNER JOIN {parents} AS siblings ON parents.parent = siblings.parent AND sets.codes[$size] = siblings.code;

-- step: kept_nodes. One row per set of the tree that the search kept. The others only serve to measure rules.
SELECT tree.*
FROM {tree}
INNER JOIN {kept} ON tree.codes = kept.codes;
