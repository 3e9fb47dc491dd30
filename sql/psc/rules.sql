-- Makes the network of the rules, and the tables that `psc rules` prints.
-- inputs: mined_rules(antecedent, consequent), itemsets(items, size, count), small_sets(items, count),
--     rules(rule_id, setting_id, stratum, antecedent, consequent, count, confidence, base_rate, excess),
--     names(item, name), settings(setting_id)
-- outputs: listed_small_sets, needed_sets, setting, network, top_rules, first_settings, totals
-- portable: no

-- step: listed_small_sets. The counts of single items and pairs, where the engine lists every frequent set.
SELECT
    items,
    count
FROM {itemsets}
WHERE size <= 2;

-- step: needed_sets. The sets to count where it does not: each item of a rule, and each pair of an item on
-- its left and one on its right.
WITH links AS (
    SELECT
        consequent,
        unnest(antecedent) AS source
    FROM {mined_rules}
),

pairs AS (
    SELECT DISTINCT
        source,
        unnest(consequent) AS target
    FROM links
)

SELECT DISTINCT unnest([[source], [target], list_sort([source, target])]) AS items
FROM pairs;

-- step: setting (view). One row: a stratum and a pair of thresholds, and what was found with them.
SELECT
    CAST($setting_id AS BIGINT) AS setting_id,
    CAST($stratum AS VARCHAR) AS stratum,
    CAST($inspections AS BIGINT) AS inspections,
    CAST($min_support AS DOUBLE) AS min_support,
    CAST($min_count AS BIGINT) AS min_count,
    CAST($min_confidence AS DOUBLE) AS min_confidence,
    CAST($itemsets AS BIGINT) AS itemsets,
    CAST($rules AS BIGINT) AS rules;

-- step: network. One row per edge: an item on the left of some rule, and one on its right. Its figures are
-- those of these two items alone. It names the shortest such rule, and of those the most confident.
WITH sources AS (
    SELECT
        rule_id,
        len(antecedent) + len(consequent) AS rule_size,
        consequent,
        unnest(antecedent) AS source
    FROM {rules}
),

links AS (
    SELECT
        rule_id,
        rule_size,
        source,
        unnest(consequent) AS target
    FROM sources
),

edges AS (
    SELECT
        source,
        target,
        count(*) AS rules,
        min_by(rule_id, rule_size * 4294967296 + rule_id) AS rule_id,
        min(rule_size) AS rule_size
    FROM links
    GROUP BY source, target
)

SELECT
    r.setting_id,
    r.stratum,
    edges.source,
    edges.target,
    source_names.name AS source_name,
    target_names.name AS target_name,
    edges.rules,
    edges.rule_id,
    edges.rule_size,
    pairs.count,
    CASE WHEN edges.rule_size = 2 THEN r.support ELSE pairs.count / $inspections END AS support,
    pairs.count / source_sets.count AS confidence,
    CASE
        WHEN edges.rule_size = 2 THEN r.lift
        ELSE pairs.count / source_sets.count / target_sets.count * $inspections
    END AS lift,
    r.confidence AS rule_confidence,
    r.lift AS rule_lift
FROM edges
INNER JOIN {rules} AS r ON edges.rule_id = r.rule_id
INNER JOIN {small_sets} AS pairs ON list_sort([edges.source, edges.target]) = pairs.items
INNER JOIN {small_sets} AS source_sets ON [edges.source] = source_sets.items
INNER JOIN {small_sets} AS target_sets ON [edges.target] = target_sets.items
LEFT JOIN {names} AS source_names ON edges.source = source_names.item
LEFT JOIN {names} AS target_names ON edges.target = target_names.item
ORDER BY edges.source, edges.target;

-- step: top_rules. The rules with the largest excess, for the printout. Of the rules on one set of items, the
-- most confident stands for all. A rule that only adds items to one further up is left out.
WITH candidates AS (
    SELECT *
    FROM {rules}
    QUALIFY row_number() OVER (PARTITION BY stratum, list_sort(antecedent || consequent) ORDER BY rule_id) = 1
    ORDER BY excess DESC, rule_id ASC
    LIMIT 200
),

best AS (
    SELECT longer.*
    FROM candidates AS longer
    ANTI JOIN candidates AS shorter
        ON
            longer.stratum IS NOT DISTINCT FROM shorter.stratum AND longer.excess < shorter.excess
            AND list_has_all(longer.antecedent || longer.consequent, shorter.antecedent || shorter.consequent)
    ORDER BY longer.excess DESC, longer.rule_id ASC
    LIMIT 12
),

named AS (
    SELECT map(list(item), list(name)) AS known FROM {names}
)

SELECT
    best.rule_id,
    best.stratum,
    items_in_words(best.antecedent, named.known) AS where_found,
    items_in_words(best.consequent, named.known) AS also_found,
    best.count,
    round(100 * best.confidence, 1) AS "Confidence (%)",
    round(100 * best.base_rate, 1) AS "Base rate (%)",
    round(best.lift, 2) AS lift,
    round(best.shuffled_lift, 2) AS shuffled_lift,
    CAST(round(best.excess) AS BIGINT) AS excess,
    best.beats_chance
FROM best
CROSS JOIN named
ORDER BY best.excess DESC, best.rule_id ASC;

-- step: first_settings (view). For the printout.
SELECT * FROM {settings}
ORDER BY setting_id
LIMIT $most;

-- step: totals (view). One row.
WITH items AS (
    SELECT DISTINCT unnest(antecedent || consequent) AS item FROM {rules}
)

SELECT
    (SELECT count(*) FROM {rules} WHERE beats_chance) AS rules_beating_chance,
    (SELECT count(shuffled_lift) FROM {rules}) AS shuffled_rules,
    count(*) AS unnamed_codes
FROM items
ANTI JOIN {names} ON items.item = names.item
WHERE regexp_full_match(items.item, '\d{5}');
