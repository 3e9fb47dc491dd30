-- Judges the mined rules against chance.
--
-- A worn ship has more of everything, which alone gives unrelated deficiencies a lift above 1. So chance
-- means here that all deficiencies are shuffled among the inspections. Each inspection keeps its number of
-- them, and also its traits: its attributes and whether it ended in detention.
-- inputs: mined_rules(rule_id, antecedent, consequent, count, antecedent_count, base_rate, p_adjusted),
--     small_sets(items, count), size_counts(stratum, n_deficiencies, inspections),
--     set_counts(items, position, count), period_sizes(period, position)
-- outputs: trait_sets, judged_rules
-- portable: no

-- step: sides (view). Two rows per rule with a deficiency on its left: that side, and all of its items.
WITH both_sides AS (
    SELECT
        rule_id,
        unnest([TRUE, FALSE]) AS is_left,
        unnest([antecedent, antecedent || consequent]) AS items,
        list_filter(antecedent || consequent, lambda item: is_deficiency(item)) AS all_deficiencies
    FROM {mined_rules}
    WHERE list_bool_or(list_transform(antecedent, lambda item: is_deficiency(item)))
)

SELECT
    rule_id,
    is_left,
    all_deficiencies,
    list_filter(items, lambda item: is_deficiency(item)) AS deficiencies,
    list_sort(list_filter(items, lambda item: NOT is_deficiency(item))) AS traits
FROM both_sides;

-- step: trait_sets. One row per set of traits that a side has.
SELECT DISTINCT traits AS items FROM {sides}
WHERE len(traits) > 0;

-- step: all_sizes (view). One row per number of deficiencies, with the inspections that have so many.
SELECT
    CAST([] AS VARCHAR[]) AS traits,
    n_deficiencies AS n,
    inspections
FROM {size_counts}
WHERE stratum = $stratum AND n_deficiencies > 0;

-- step: sizes (view, unless has_traits). The same.
SELECT * FROM {all_sizes};

-- step: sizes (view, when has_traits). The same, and also among the inspections with each set of traits.
SELECT * FROM {all_sizes}
UNION ALL
SELECT
    set_counts.items AS traits,
    CAST(period_sizes.period AS BIGINT) AS n,
    set_counts.count AS inspections
FROM {set_counts}
INNER JOIN {period_sizes} ON set_counts.position = period_sizes.position;

-- step: shares. One row per code or category, with the share of all deficiencies that would put it into as
-- many inspections as it really is in.
WITH histogram AS (
    SELECT
        list(n ORDER BY n) AS sizes,
        list(inspections ORDER BY n) AS counts
    FROM {all_sizes}
)

SELECT
    s.items[1] AS item,
    share_giving(s.count, h.sizes, h.counts) AS share
FROM {small_sets} AS s
CROSS JOIN histogram AS h
WHERE len(s.items) = 1 AND is_deficiency(s.items[1]);

-- step: shuffled (view). One row per such rule, with its confidence after shuffling. The chance that n
-- deficiencies include k given ones follows by inclusion and exclusion. For rare ones, whose terms would
-- cancel out, the start of its power series takes the place of that.
WITH known AS (
    SELECT map(list(item), list(share)) AS shares FROM {shares}
),

side_shares AS (
    SELECT
        sides.rule_id,
        sides.is_left,
        sides.traits,
        len(sides.deficiencies) AS k,
        list_transform(sides.deficiencies, lambda item: known.shares[item]) AS own,
        list_transform(sides.all_deficiencies, lambda item: known.shares[item]) AS whole
    FROM {sides}
    CROSS JOIN known
),

marked AS (
    SELECT
        * EXCLUDE (whole),
        len(whole) <= 8 AND list_max(whole) > 0.03 AND list_product(whole) > 1e-9 AS is_exact
    FROM side_shares
),

subset_bits AS (
    SELECT
        *,
        unnest(range(1 << k)) AS subset
    FROM marked
    WHERE is_exact
),

subsets AS (
    SELECT
        * EXCLUDE (own),
        1 - 2 * (bit_count(subset) % 2) AS sign,
        greatest(1 - list_dot_product(own, list_transform(range(k), lambda j: (subset >> j) & 1)), 0) AS rest
    FROM subset_bits
),

series AS (
    SELECT
        * EXCLUDE (own),
        list_product(own) AS product,
        greatest(1 - list_sum(own) / 2, 0) AS rest,
        list_dot_product(own, own) / 24 AS curvature
    FROM marked
    WHERE NOT is_exact
),

terms AS (
    SELECT
        s.rule_id,
        s.is_left,
        sizes.inspections * s.sign * pow(s.rest, sizes.n) AS expected
    FROM subsets AS s
    INNER JOIN {sizes} ON s.traits = sizes.traits AND s.k <= sizes.n
    UNION ALL
    SELECT
        s.rule_id,
        s.is_left,
        sizes.inspections * s.product * exp(lgamma(sizes.n + 1) - lgamma(sizes.n - s.k + 1))
        * pow(s.rest, sizes.n - s.k) * (1 + (sizes.n - s.k) * (sizes.n - s.k - 1) * s.curvature) AS expected
    FROM series AS s
    INNER JOIN {sizes} ON s.traits = sizes.traits AND s.k <= sizes.n
)

SELECT
    rule_id,
    least(fsum(expected) FILTER (WHERE NOT is_left) / fsum(expected) FILTER (WHERE is_left), 1) AS confidence
FROM terms
GROUP BY rule_id
HAVING fsum(expected) FILTER (WHERE NOT is_left) > 0;

-- step: judged_rules. One row per rule. It beats chance if Chernoff's bound on its count is below
-- $significance after Bonferroni's correction for every rule of its size that the items could form. A rule
-- from attributes alone is judged by Fisher's test.
WITH compared AS (
    SELECT
        r.*,
        round(s.confidence / r.base_rate, 4) AS shuffled_lift,
        r.antecedent_count * coalesce(round(s.confidence, 12), r.base_rate) AS expected
    FROM {mined_rules} AS r
    LEFT JOIN {shuffled} AS s ON r.rule_id = s.rule_id
)

SELECT
    * EXCLUDE (expected),
    round(count - expected, 1) + 0 AS excess,
    CASE
        WHEN shuffled_lift IS NULL THEN p_adjusted < $significance
        WHEN count <= expected THEN FALSE
        ELSE
            (g_term(count, expected) + g_term(antecedent_count - count, antecedent_count - expected)) / 2
            > lgamma($items + 1) - lgamma($items - len(antecedent) - len(consequent) + 1)
            - lgamma(len(antecedent) + 1) - lgamma(len(consequent) + 1) - ln($significance)
    END AS beats_chance
FROM compared
ORDER BY rule_id;
