-- Lists the frequent, closed or maximal sets of the prefix tree, with text in place of codes.
-- inputs: eligible(node, size, count, codes, surplus, generator), subsets(node, removed, subset),
--     items(code, label), shared(basket, code), count_histograms(level, count, candidates)
-- outputs: labels, closures, largest_closure, numbered, itemsets, itemset_items, levels, candidate_supports,
--     best_pair
-- portable: yes

-- step: labels. One row: the text of the frequent items, as a list in the order of their codes.
SELECT list(label ORDER BY code) AS by_code
FROM {items}
WHERE code > $rare_items;

-- step: closures. One row per generator, with every item that all its transactions hold. That is a closed
-- set, and it is maximal when no other item leaves it frequent.
WITH extensions AS (
    SELECT
        subsets.subset AS node,
        subsets.removed AS code,
        eligible.count
    FROM {subsets}
    INNER JOIN {eligible} ON subsets.node = eligible.node
),

generators AS (
    SELECT
        node,
        count,
        codes
    FROM {eligible}
    WHERE surplus = 0
),

absorbed AS (
    SELECT
        generators.node,
        list(extensions.code) FILTER (WHERE extensions.count = generators.count) AS codes,
        min(extensions.count) AS lowest_count
    FROM generators
    INNER JOIN extensions ON generators.node = extensions.node
    GROUP BY generators.node
)

SELECT
    generators.node,
    generators.count,
    CASE
        WHEN absorbed.codes IS NULL THEN generators.codes
        ELSE list_sort(list_concat(generators.codes, absorbed.codes))
    END AS codes
FROM generators
LEFT JOIN absorbed ON generators.node = absorbed.node
WHERE NOT $only_maximal OR coalesce(absorbed.lowest_count, generators.count) = generators.count;

-- step: largest_closure (view). One row: the size of the largest of them.
SELECT coalesce(max(len(codes)), 0) AS size FROM {closures};

-- step: listed (view, when closures). One row per closed set, under the first of its generators.
SELECT
    min(node) AS node,
    min(node) AS generator,
    len(codes) AS size,
    count,
    codes
FROM {closures}
GROUP BY codes, count;

-- step: listed (view, unless closures). One row per frequent set.
SELECT * FROM {eligible};

-- step: numbered. One row per set of a listed size. Ids run from the most frequent.
SELECT
    row_number() OVER (ORDER BY count DESC, node ASC) AS itemset_id,
    generator,
    size,
    count,
    codes
FROM {listed}
WHERE size BETWEEN $min_size AND $max_size;

-- step: itemsets. One row per listed set, as users see it.
WITH labelled AS (
    SELECT
        numbered.itemset_id,
        list_sort(list_transform(numbered.codes, lambda code: labels.by_code[code - $rare_items])) AS items,
        CAST(numbered.size AS BIGINT) AS size,
        numbered.count,
        CAST(list_extract($denominators, least(numbered.size, len($denominators))) AS BIGINT) AS denominator
    FROM {numbered}
    CROSS JOIN {labels}
)

SELECT
    *,
    count / denominator AS support
FROM labelled;

-- step: itemset_items (view). One row per item of a listed set.
SELECT
    itemset_id,
    unnest(items) AS item
FROM {itemsets};

-- step: levels. One row per level of the search.
WITH numbers AS (
    SELECT CAST(unnest(range(1, len($denominators) + 1)) AS INTEGER) AS level
)

SELECT
    CAST(level AS BIGINT) AS level,
    CAST(list_extract($candidates, level) AS BIGINT) AS candidates,
    CAST(list_extract($frequent, level) AS BIGINT) AS frequent,
    CAST(list_extract($denominators, level) AS BIGINT) AS denominator
FROM numbers;

-- step: candidate_supports. One row per level and count, with the number of candidates that had the count.
WITH unseen AS (
    SELECT
        levels.level,
        CAST(0 AS BIGINT) AS count,
        CAST(levels.candidates - coalesce(sum(count_histograms.candidates), 0) AS BIGINT) AS candidates
    FROM {levels}
    LEFT JOIN {count_histograms} ON levels.level = count_histograms.level
    GROUP BY levels.level, levels.candidates
),

whole AS (
    SELECT * FROM {count_histograms}
    UNION ALL
    SELECT * FROM unseen
    WHERE candidates > 0
)

SELECT
    whole.level,
    whole.count,
    whole.count / greatest(levels.denominator, 1) AS support,
    whole.candidates
FROM whole
INNER JOIN {levels} ON whole.level = levels.level
ORDER BY whole.level ASC, whole.count DESC;

-- step: best_pair (view). One row: the count of the most frequent pair, whatever the threshold.
WITH pairs AS (
    SELECT count(*) AS count
    FROM {shared} AS a
    INNER JOIN {shared} AS b ON a.basket = b.basket AND a.code < b.code
    GROUP BY a.code, b.code
)

SELECT coalesce(max(count), 0) AS count FROM pairs;
