-- Adds one level to the prefix tree of frequent sets. A set's parent is the set without its last item.
--
-- A generator is a set that is rarer than each of its subsets. Every set occurs in exactly the transactions
-- of some generator within it. A set's `surplus` is how many items it must lose to be a generator. It never
-- falls as a set grows, so the search can stop where no closed set or rule needs a larger surplus.
-- inputs: items(code, count), counted(parent, sibling, code, count),
--     parents(node, parent, code, count, codes, surplus, generator), parent_subsets(node, removed, subset)
-- outputs: single_sets, single_subsets, sets, subsets
-- portable: yes

-- step: single_sets. One row per frequent item. Each counts as a generator, as a left side is never empty.
SELECT
    CAST(code AS BIGINT) AS node,
    1 AS size,
    CAST(0 AS BIGINT) AS parent,
    CAST(0 AS BIGINT) AS sibling,
    code,
    count,
    [code] AS codes,
    0 AS surplus,
    CAST(code AS BIGINT) AS generator
FROM {items}
WHERE count >= $min_count;

-- step: single_subsets (view). One row per frequent item, whose only subset is the empty set.
SELECT
    node,
    size,
    code AS removed,
    parent AS subset
FROM {single_sets};

-- step: numbering (view). One row per frequent set of the new level, with its number.
SELECT
    $last_node + row_number() OVER (ORDER BY parent, code) AS node,
    parent,
    sibling,
    code,
    count
FROM {counted};

-- step: numbered (when max_surplus). The same rows, stored, as several steps read them.
SELECT * FROM {numbering};

-- step: found_subsets (when max_surplus). One row per new set and subset of one item less that is in the
-- tree. Such a subset is the set's parent, or a child of one of the parent's own subsets.
SELECT
    numbered.node,
    parent_subsets.removed,
    parents.node AS subset,
    parents.count = numbered.count AS is_as_frequent,
    parents.surplus,
    parents.generator
FROM {numbered}
INNER JOIN {parent_subsets} ON numbered.parent = parent_subsets.node
INNER JOIN {parents} ON parent_subsets.subset = parents.parent AND numbered.code = parents.code
UNION ALL
SELECT
    numbered.node,
    numbered.code AS removed,
    parents.node AS subset,
    parents.count = numbered.count AS is_as_frequent,
    parents.surplus,
    parents.generator
FROM {numbered}
INNER JOIN {parents} ON numbered.parent = parents.node;

-- step: kept (view, when max_surplus). One row per new set whose subsets are all kept and whose surplus is
-- small.
WITH complete AS (
    SELECT
        node,
        min(surplus) AS lowest_surplus,
        min(CASE WHEN is_as_frequent THEN generator END) AS generator
    FROM {found_subsets}
    GROUP BY node
    HAVING count(*) = $size
)

SELECT
    numbered.*,
    CASE WHEN complete.generator IS NULL THEN 0 ELSE complete.lowest_surplus + 1 END AS surplus,
    coalesce(complete.generator, numbered.node) AS generator
FROM {numbered}
INNER JOIN complete ON numbered.node = complete.node
WHERE complete.generator IS NULL OR complete.lowest_surplus < $max_surplus;

-- step: kept (view, unless max_surplus). Every new set. Nothing needs generators, so each stands for itself.
SELECT
    *,
    0 AS surplus,
    node AS generator
FROM {numbering};

-- step: sets. One row per set of the new level, with the codes of its items.
SELECT
    kept.node,
    CAST($size AS INTEGER) AS size,
    kept.parent,
    kept.sibling,
    kept.code,
    kept.count,
    list_append(parents.codes, kept.code) AS codes,
    kept.surplus,
    kept.generator
FROM {kept}
INNER JOIN {parents} ON kept.parent = parents.node;

-- step: subsets (when max_surplus). One row per set of the new level and subset of it with one item less.
SELECT
    sets.node,
    sets.size,
    found_subsets.removed,
    found_subsets.subset
FROM {found_subsets}
INNER JOIN {sets} ON found_subsets.node = sets.node;
