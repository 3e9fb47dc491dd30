-- The top sets and rules that `cooccur` prints, with the ships' names where they are known.
-- inputs: itemsets(itemset_id, items, count), ships(vessel_id, name, station),
--     rules(rule_id, antecedent, consequent, count, confidence, confidence_low), rule_items(rule_id, item)
-- outputs: top_ranked, top_itemsets, top_rules
-- portable: no

-- step: names (view). One row: a map from a ship's id to its name.
SELECT map(list(vessel_id), list(name)) AS by_id
FROM {ships}
WHERE name IS NOT NULL;

-- step: top_ranked (view). The sets that most look like company.
WITH top AS (
    SELECT * FROM {itemsets}
    WHERE $with_variants OR NOT is_variant
    ORDER BY rank
    LIMIT 10
)

SELECT
    list_transform(top.items, lambda id: coalesce(names.by_id[id], id)) AS ships,
    top.sailed_s AS sailed_together_s,
    top.sailed_days AS on_days,
    top.count AS instances,
    top.lon,
    top.lat,
    top.context
FROM top
CROSS JOIN {names}
ORDER BY top.rank;

-- step: top_itemsets (view). The most frequent sets.
WITH top AS (
    SELECT * FROM {itemsets}
    ORDER BY itemset_id
    LIMIT 10
)

SELECT
    list_transform(top.items, lambda id: coalesce(names.by_id[id], id)) AS ships,
    top.count AS instances
FROM top
CROSS JOIN {names}
ORDER BY top.itemset_id;

-- step: top_rules (view). The rules whose confidence is most surely high, without gear, tenders or variants.
WITH with_gear AS (
    SELECT rule_items.rule_id
    FROM {rule_items}
    INNER JOIN {ships} ON rule_items.item = ships.vessel_id
    WHERE ships.station NOT IN ('ship', 'unknown')
),

best AS (
    SELECT
        *,
        antecedent || consequent AS members
    FROM {rules}
    WHERE rule_id NOT IN (SELECT with_gear.rule_id FROM with_gear)
    ORDER BY confidence_low DESC, rule_id ASC
    LIMIT 200
),

top AS (
    SELECT best.* FROM best
    ANTI JOIN best AS better
        ON
            (-better.confidence_low, better.rule_id) < (-best.confidence_low, best.rule_id)
            AND len(list_intersect(best.members, better.members)) > 1
)

SELECT
    list_transform(top.antecedent, lambda id: coalesce(names.by_id[id], id)) AS "Where these are",
    list_transform(top.consequent, lambda id: coalesce(names.by_id[id], id)) AS "So is",
    top.count AS instances,
    top.confidence,
    top.confidence_low AS "At least"
FROM top
CROSS JOIN {names}
ORDER BY top.confidence_low DESC, top.rule_id ASC
LIMIT 5;
