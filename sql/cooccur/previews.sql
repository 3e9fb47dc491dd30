-- The top sets and rules that `cooccur` prints, with the ships' names where they are known.
-- inputs: itemsets(itemset_id, items, count), ships(vessel_id, name, station),
--     rules(rule_id, antecedent, consequent, count, confidence, confidence_low)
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

-- step: top_rules (view). The rules whose confidence is most surely high. Those with gear or a tender are
-- left out, and so are variants, which have two ships in common with a better rule.
WITH gear AS (
    SELECT list(vessel_id) AS ids FROM {ships}
    WHERE station NOT IN ('ship', 'unknown')
),

best AS (
    SELECT
        rules.*,
        row_number() OVER (ORDER BY rules.confidence_low DESC, rules.rule_id ASC) AS place
    FROM (SELECT * FROM {rules} ORDER BY confidence_low DESC, rule_id ASC LIMIT 5000) AS rules
    CROSS JOIN gear
    WHERE NOT coalesce(list_has_any(rules.antecedent || rules.consequent, gear.ids), FALSE)
),

members AS (
    SELECT
        place,
        unnest(antecedent || consequent) AS ship
    FROM best
),

variants AS (
    SELECT a.place
    FROM members AS a
    INNER JOIN members AS b ON a.place = b.place AND a.ship < b.ship
    QUALIFY a.place > min(a.place) OVER (PARTITION BY a.ship, b.ship)
),

top AS (
    SELECT * FROM best
    WHERE place NOT IN (SELECT variants.place FROM variants)
    ORDER BY place
    LIMIT 5
)

SELECT
    list_transform(top.antecedent, lambda id: coalesce(names.by_id[id], id)) AS where_these_are,
    list_transform(top.consequent, lambda id: coalesce(names.by_id[id], id)) AS so_is,
    top.count AS instances,
    top.confidence,
    top.confidence_low AS at_least
FROM top
CROSS JOIN {names}
ORDER BY top.place;
