-- Counts each rule in each period, and tests whether its confidence changed.
-- inputs: periods(inspection_id, value), baskets(basket, item), labels(item, label), sets(items),
--     rules(rule_id, setting_id, stratum, antecedent, consequent), set_counts(items, position, count),
--     top_rules(rule_id, where_found, also_found)
-- outputs: rule_sets, period_sizes, bitmaps, numbered_sets, set_sizes, rule_periods, stability, totals,
--     printed
-- portable: no

-- step: rule_sets. The two sides of each rule, and both together.
SELECT DISTINCT unnest([antecedent, consequent, list_sort(antecedent || consequent)]) AS items
FROM {rules};

-- step: period_sizes. One row per period. An inspection with no period is in none.
SELECT
    value AS period,
    row_number() OVER (ORDER BY band_start(value), value) AS position,
    count(*) AS inspections
FROM {periods}
WHERE value IS NOT NULL
GROUP BY value;

-- step: bitmaps. One row per item and block of 64 inspections of one period, with a bit for each that has it.
WITH numbered AS (
    SELECT
        periods.inspection_id,
        period_sizes.position,
        row_number() OVER (ORDER BY period_sizes.position) AS number
    FROM {periods}
    INNER JOIN {period_sizes} ON periods.value = period_sizes.period
),

wanted AS (
    SELECT item FROM {labels}
    WHERE label IN (SELECT unnest(s.items) FROM {sets} AS s)
)

SELECT
    baskets.item,
    numbered.position,
    numbered.number // 64 * 1024 + numbered.position AS block,
    bit_or(CAST(1 AS UBIGINT) << CAST(numbered.number % 64 AS UBIGINT)) AS bits
FROM {baskets}
SEMI JOIN wanted ON baskets.item = wanted.item
INNER JOIN numbered ON baskets.basket = numbered.inspection_id
GROUP BY ALL;

-- step: numbered_sets. One row per set, with the numbers of its items from the rarest.
WITH members AS (
    SELECT
        items,
        unnest(items) AS label
    FROM {sets}
),

frequencies AS (
    SELECT
        item,
        count(*) AS blocks
    FROM {bitmaps}
    GROUP BY item
)

SELECT
    row_number() OVER () AS set_no,
    members.items,
    list(labels.item ORDER BY frequencies.blocks) AS item_nos
FROM members
INNER JOIN {labels} ON members.label = labels.label
LEFT JOIN frequencies ON labels.item = frequencies.item
GROUP BY members.items;

-- step: set_sizes (view). One row per size that a set has.
SELECT DISTINCT len(item_nos) AS size FROM {numbered_sets};

-- step: counted (view). One row per rule and period, even where the rule falls below the thresholds.
SELECT
    rules.rule_id,
    rules.setting_id,
    rules.stratum,
    p.period,
    p.position,
    p.inspections,
    coalesce(whole.count, 0) AS count,
    coalesce(left_side.count, 0) AS antecedent_count,
    coalesce(right_side.count, 0) AS consequent_count
FROM {rules}
CROSS JOIN {period_sizes} AS p
LEFT JOIN {set_counts} AS whole
    ON list_sort(rules.antecedent || rules.consequent) = whole.items AND p.position = whole.position
LEFT JOIN {set_counts} AS left_side ON rules.antecedent = left_side.items AND p.position = left_side.position
LEFT JOIN {set_counts} AS right_side
    ON rules.consequent = right_side.items AND p.position = right_side.position;

-- step: rule_periods. The same, with the measures. The count threshold applies as a share of the period.
SELECT
    *,
    count / inspections AS support,
    count / nullif(antecedent_count, 0) AS confidence,
    wilson_low(count, antecedent_count) AS confidence_low,
    wilson_high(count, antecedent_count) AS confidence_high,
    consequent_count / inspections AS base_rate,
    confidence / nullif(base_rate, 0) AS lift,
    count > 0
    AND share_at_least(count, inspections, $support_over, $support_under)
    AND share_at_least(count, antecedent_count, $confidence_over, $confidence_under)
    AND share_at_least(count * inspections, antecedent_count * consequent_count, $lift_over, $lift_under)
        AS meets_thresholds
FROM {counted}
ORDER BY rule_id, position;

-- step: stability. One row per rule, with the chi-square test that its confidence is the same in all periods.
-- Pearson's statistic and the likelihood ratio each overstate some kinds of small count, so the smaller is
-- used.
WITH pooled AS (
    SELECT
        *,
        antecedent_count * sum(count) OVER whole / nullif(sum(antecedent_count) OVER whole, 0) AS expected,
        antecedent_count - expected AS expected_misses
    FROM {rule_periods}
    WINDOW whole AS (PARTITION BY rule_id)
),

tested AS (
    SELECT
        rule_id,
        setting_id,
        stratum,
        count(confidence) AS periods,
        count(*) FILTER (WHERE meets_thresholds) AS periods_met,
        min(confidence) AS lowest_confidence,
        max(confidence) AS highest_confidence,
        min(lift) AS lowest_lift,
        max(lift) AS highest_lift,
        least(
            sum(pow(count - expected, 2) * antecedent_count / nullif(expected * expected_misses, 0)),
            sum(g_term(count, expected) + g_term(antecedent_count - count, expected_misses))
        ) AS statistic
    FROM pooled
    GROUP BY rule_id, setting_id, stratum
)

SELECT
    * EXCLUDE (statistic),
    CASE WHEN periods > 1 THEN chi_square_tail(round(statistic, 6), periods - 1) END AS p_value,
    CASE WHEN periods > 1 THEN least(p_value * count(*) OVER (PARTITION BY setting_id), 1) END AS p_adjusted,
    p_adjusted < 0.05 AS has_changed
FROM tested
ORDER BY rule_id;

-- step: totals (view). One row.
WITH p AS (
    SELECT count(DISTINCT period) AS n_periods FROM {rule_periods}
)

SELECT
    coalesce(min(p.n_periods), 0) AS n_periods,
    count(*) FILTER (WHERE stability.has_changed) AS changed,
    count(*) FILTER (WHERE stability.periods_met = p.n_periods) AS always_met
FROM {stability}
CROSS JOIN p;

-- step: printed (view). The top rules, for the printout.
SELECT
    t.stratum,
    t.where_found,
    t.also_found,
    t.excess,
    printf('%d of %d', s.periods_met, s.periods) AS periods_met,
    printf('%.0f%% to %.0f%%', 100 * s.lowest_confidence, 100 * s.highest_confidence) AS confidence,
    printf('%.2f to %.2f', s.lowest_lift, s.highest_lift) AS lift,
    s.has_changed
FROM {top_rules} AS t
INNER JOIN {stability} AS s ON t.rule_id = s.rule_id
ORDER BY t.excess DESC, t.rule_id ASC;
