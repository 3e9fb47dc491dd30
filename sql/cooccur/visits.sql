-- When each ship was in each instance, and which ships were there at the same moment.
--
-- A span is a time in which the ship's next fix in the instance is at most `$together_s` away. Ships have
-- fixes within one stretch of that length exactly when their spans have a moment in common.
-- inputs: sorted_sightings(basket, item, epoch_s), entries(basket, item, is_first, is_shared),
--     items(item, code), numbered(itemset_id, size, codes), shorter(itemset_id, size, codes, prefix),
--     shorter_spans(prefix, basket, first_code, anchor_s, code, from_s, to_s)
-- outputs: slot_totals, spans, wanted_overlaps, first_prefixes, prefixes, common_spans, together
-- portable: yes

-- step: slot_totals. One row per slot in which a ship was seen.
WITH by_ship AS (
    SELECT
        basket % $n_slots AS slot,
        count(*) FILTER (WHERE is_first) AS instances,
        count(*) FILTER (WHERE is_first AND is_shared) AS shared_instances
    FROM {entries}
    GROUP BY basket % $n_slots, item
)

SELECT
    slot,
    count(*) AS ships,
    CAST(sum(instances) AS BIGINT) AS instances,
    CAST(sum(shared_instances) AS BIGINT) AS shared_instances
FROM by_ship
GROUP BY slot;

-- step: all_spans. One row per span. Gaps and islands: only the first and last fix of each are kept.
WITH marked AS (
    SELECT
        *,
        NOT coalesce(
            lag(basket) OVER presorted = basket AND lag(item) OVER presorted = item
            AND epoch_s - lag(epoch_s) OVER presorted <= $together_s, FALSE
        ) AS is_first
    FROM {sorted_sightings}
    WINDOW presorted AS (PARTITION BY basket ORDER BY item, epoch_s)
),

ends AS (
    SELECT
        *,
        coalesce(lead(is_first) OVER presorted, TRUE) AS is_last
    FROM marked
    WINDOW presorted AS (PARTITION BY basket ORDER BY item ASC, epoch_s ASC, is_first DESC)
),

paired AS (
    SELECT
        *,
        CASE WHEN is_last THEN epoch_s ELSE lead(epoch_s) OVER presorted END AS to_s
    FROM ends
    WHERE is_first OR is_last
    WINDOW presorted AS (PARTITION BY basket ORDER BY item ASC, epoch_s ASC, is_first DESC)
)

SELECT
    basket,
    item,
    epoch_s - $together_s AS from_s,
    to_s
FROM paired
WHERE is_first;

-- step: spans. Those in instances of two or more ships.
SELECT
    all_spans.basket,
    items.code,
    all_spans.from_s,
    all_spans.to_s
FROM {all_spans}
INNER JOIN {items} ON all_spans.item = items.item
WHERE all_spans.basket IN (SELECT entries.basket FROM {entries} WHERE entries.is_first AND entries.is_shared);

-- step: span_pairs (view). One row per two spans of different ships that overlap. `anchor_s` names the first.
SELECT
    a.basket,
    a.code AS first_code,
    a.from_s AS anchor_s,
    b.code,
    greatest(a.from_s, b.from_s) AS from_s,
    least(a.to_s, b.to_s) AS to_s
FROM {spans} AS a
INNER JOIN {spans} AS b
    ON a.basket = b.basket AND a.code < b.code AND a.from_s <= b.to_s AND a.to_s >= b.from_s;

-- step: wanted_overlaps. The overlaps of the first ship of a listed set with another of its ships.
WITH members AS (
    SELECT
        codes[1] AS first_code,
        unnest(codes) AS code
    FROM {numbered}
)

SELECT * FROM {span_pairs}
WHERE first_code * 2147483648 + code IN (SELECT m.first_code * 2147483648 + m.code FROM members AS m);

-- step: first_prefixes (view). One row per listed set. Its first prefix is its first ship.
SELECT
    itemset_id,
    size,
    codes,
    CAST(codes[1] AS BIGINT) AS prefix
FROM {numbered};

-- step: prefixes. One row per set that has this many members. Sets that agree up to here share a prefix,
-- which is named after the first of them, so the work for it is done once.
SELECT
    itemset_id,
    size,
    codes,
    shorter.prefix * 2147483648 + codes[$member] AS extension,
    min(itemset_id) OVER (PARTITION BY shorter.prefix, codes[$member]) AS prefix
FROM {shorter}
WHERE size >= $member;

-- step: extended (view, unless shorter_spans). One row per span that the first two ships of a set could
-- share.
SELECT
    *,
    first_code * 2147483648 + code AS extension
FROM {wanted_overlaps};

-- step: extended (view, when shorter_spans). One row per span of a prefix and later ship that overlaps it.
SELECT
    a.basket,
    a.first_code,
    a.anchor_s,
    b.code,
    greatest(a.from_s, b.from_s) AS from_s,
    least(a.to_s, b.to_s) AS to_s,
    a.prefix * 2147483648 + b.code AS extension
FROM {shorter_spans} AS a
INNER JOIN {wanted_overlaps} AS b
    ON
        a.basket = b.basket AND a.first_code = b.first_code AND a.anchor_s = b.anchor_s
        AND a.code < b.code AND a.from_s <= b.to_s AND a.to_s >= b.from_s;

-- step: common_spans. One row per span that all the ships of a prefix share in an instance.
SELECT
    prefixes.prefix,
    extended.* EXCLUDE (extension)
FROM {extended}
INNER JOIN {prefixes} ON extended.extension = prefixes.extension
WHERE prefixes.itemset_id = prefixes.prefix;

-- step: together. One row per set of this size, with the instances in which its ships share a moment.
SELECT
    prefixes.itemset_id,
    count(DISTINCT common_spans.basket) AS instances
FROM {common_spans}
INNER JOIN {prefixes} ON common_spans.prefix = prefixes.prefix
WHERE prefixes.size = $member
GROUP BY prefixes.itemset_id;
