-- Judges the mined rules against chance, and makes their network.
--
-- A worn ship has more of everything, which alone gives unrelated deficiencies a lift above 1. So chance
-- means here that all deficiencies are shuffled among the inspections, each of which keeps its number of them.
-- inputs: mined_rules(rule_id, antecedent, consequent, count, antecedent_count, consequent_count, lift, p_adjusted),
--     small_sets(items, count), size_counts(stratum, n_deficiencies, inspections), names(item, name),
--     rules(rule_id, setting_id, stratum, antecedent, consequent, count, confidence, base_rate, lift, excess),
--     itemsets(items, size, count), settings(setting_id)
-- outputs: listed_small_sets, needed_sets, judged_rules, setting, network, top_rules, first_settings, totals
-- portable: no

-- step: listed_small_sets. The counts of single items and pairs, where the engine lists every frequent set.
SELECT
    items,
    count
FROM {itemsets}
WHERE size <= 2;

-- step: needed_sets. The sets to count where it does not: each item of a rule, and each pair of an item on its left and one on its right.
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

-- step: sizes (view). One row per number of deficiencies, with the inspections of the stratum that have so many.
SELECT
    n_deficiencies AS n,
    inspections
FROM {size_counts}
WHERE stratum = $stratum AND n_deficiencies > 0;

-- step: shares. One row per code or category, with the share of all deficiencies that would put it into as many
-- inspections as it really is in. Newton's method finds that, coming from below.
WITH histogram AS (
    SELECT list({'n': n, 'inspections': inspections} ORDER BY n) AS sizes FROM {sizes}
)

SELECT
    s.items[1] AS item,
    list_reduce(
        [0e0, 0e0, 0e0, 0e0, 0e0, 0e0, 0e0, 0e0, 0e0],
        lambda share, iteration: least(
            share
            + (s.count - list_sum([x.inspections * (1 - pow(1 - share, x.n)) for x in histogram.sizes]))
            / list_sum([x.inspections * x.n * pow(1 - share, x.n - 1) for x in histogram.sizes]),
            0.999999
        )
    ) AS share
FROM {small_sets} AS s
CROSS JOIN histogram
WHERE len(s.items) = 1 AND regexp_full_match(s.items[1], '\d+');

-- step: shuffled (view). One row per rule among deficiencies alone, with its confidence after shuffling. The
-- chance that n deficiencies include every item of a set follows by inclusion and exclusion. For rare items,
-- whose terms would cancel out, the first terms of its series take the place of that.
WITH rule_shares AS (
    SELECT
        r.rule_id,
        len(r.antecedent) AS left_size,
        [known.shares[item] for item in r.antecedent || r.consequent] AS shares
    FROM {mined_rules} AS r
    CROSS JOIN (SELECT map(list(item), list(share)) AS shares FROM {shares}) AS known
),

sides AS (
    SELECT
        rule_id,
        unnest([TRUE, FALSE]) AS is_left,
        unnest([shares[:left_size], shares]) AS own,
        len(shares) <= 8 AND list_max(shares) > 0.03 AND list_product(shares) > 1e-9 AS is_exact
    FROM rule_shares
    WHERE list_count(shares) = len(shares)
),

subsets AS (
    SELECT
        rule_id,
        is_left,
        len(own) AS k,
        1 - 2 * (bit_count(t.subset) % 2) AS sign,
        greatest(1 - list_sum([own[j] * ((t.subset >> (j - 1)) & 1) for j in range(1, len(own) + 1)]), 0) AS rest
    FROM (SELECT *, unnest(range(1 << len(own))) AS subset FROM sides WHERE is_exact) AS t
),

series AS (
    SELECT
        rule_id,
        is_left,
        len(own) AS k,
        list_product(own) AS product,
        greatest(1 - list_sum(own) / 2, 0) AS rest,
        list_dot_product(own, own) / 24 AS curvature
    FROM sides
    WHERE NOT is_exact
),

terms AS (
    SELECT
        subsets.rule_id,
        subsets.is_left,
        sizes.inspections * subsets.sign * pow(subsets.rest, sizes.n) AS expected
    FROM subsets
    INNER JOIN {sizes} ON subsets.k <= sizes.n
    UNION ALL
    SELECT
        series.rule_id,
        series.is_left,
        sizes.inspections * series.product
        * exp(lgamma(sizes.n + 1) - lgamma(sizes.n - series.k + 1)) * pow(series.rest, sizes.n - series.k)
        * (1 + (sizes.n - series.k) * (sizes.n - series.k - 1) * series.curvature) AS expected
    FROM series
    INNER JOIN {sizes} ON series.k <= sizes.n
)

SELECT
    rule_id,
    least(fsum(expected) FILTER (WHERE NOT is_left) / fsum(expected) FILTER (WHERE is_left), 1) AS confidence
FROM terms
GROUP BY rule_id
HAVING fsum(expected) FILTER (WHERE NOT is_left) > 0;

-- step: judged_rules. One row per rule. It beats chance if Chernoff's bound on its count is below 5% after
-- Bonferroni's correction for every rule of its size that the items could form. A rule with an attribute or
-- detention is judged by Fisher's test.
WITH compared AS (
    SELECT
        r.*,
        round(s.confidence / r.base_rate, 4) AS shuffled_lift,
        r.antecedent_count * r.base_rate * coalesce(shuffled_lift, 1) AS expected
    FROM {mined_rules} AS r
    LEFT JOIN {shuffled} AS s ON r.rule_id = s.rule_id
)

SELECT
    * EXCLUDE (expected),
    round(count - expected, 1) + 0 AS excess,
    CASE
        WHEN shuffled_lift IS NULL THEN p_adjusted < 0.05
        WHEN count <= expected THEN FALSE
        ELSE
            (g_term(count, expected) + g_term(antecedent_count - count, antecedent_count - expected)) / 2
            > lgamma($items + 1) - lgamma($items - len(antecedent) - len(consequent) + 1)
            - lgamma(len(antecedent) + 1) - lgamma(len(consequent) + 1) - ln(0.05)
    END AS beats_chance
FROM compared
ORDER BY rule_id;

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

-- step: top_rules. The rules with the largest excess, one per set of items, for the printout.
WITH best AS (
    SELECT *
    FROM {rules}
    QUALIFY row_number() OVER (PARTITION BY stratum, list_sort(antecedent || consequent) ORDER BY rule_id) = 1
    ORDER BY excess DESC, rule_id ASC
    LIMIT 12
),

named AS (
    SELECT map(list(item), list(item || ' ' || name)) AS labels FROM {names}
)

SELECT
    best.rule_id,
    best.stratum,
    array_to_string(list_transform(best.antecedent, lambda x: coalesce(named.labels[x], x)), ' + ') AS where_found,
    array_to_string(list_transform(best.consequent, lambda x: coalesce(named.labels[x], x)), ' + ') AS also_found,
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
