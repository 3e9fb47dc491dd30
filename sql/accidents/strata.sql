-- Shows each rule within each value of a column, and pools the values by the method of Mantel and Haenszel.
-- A stratum is the accidents that share one value. NumPy counts the rules in each, from `blocks`.
-- inputs: attributes(accident_id, attribute, value), spellings(value, stratum),
--     members(accident_id, pattern), counts(rule_id, block, count, antecedent_count, consequent_count),
--     tested(listed_id, chance_odds_ratio), top_rules(rule_id, given, outcome), rules(rule_id, is_key)
-- outputs: column_values, blocks, stratum_sizes, rule_strata, rule_pooled, totals, top_pooled
-- portable: no

-- step: column_values (view). One row per value of the column.
SELECT
    value,
    count(*) AS occurrences
FROM {attributes}
WHERE attribute = $by_column
GROUP BY value;

-- step: blocks. One row per pattern and stratum. An accident with several values has a stratum for them.
WITH labelled AS (
    SELECT
        attributes.accident_id,
        array_to_string(list_sort(list(DISTINCT spellings.stratum)), ' + ') AS stratum
    FROM {attributes}
    INNER JOIN {spellings} ON attributes.value = spellings.value
    WHERE attributes.attribute = $by_column
    GROUP BY attributes.accident_id
)

SELECT
    members.pattern,
    labelled.stratum,
    dense_rank() OVER (ORDER BY labelled.stratum) - 1 AS block,
    count(*) AS records
FROM {members}
LEFT JOIN labelled ON members.accident_id = labelled.accident_id
WHERE members.pattern IS NOT NULL
GROUP BY members.pattern, labelled.stratum;

-- step: stratum_sizes. One row per stratum.
SELECT
    block,
    stratum,
    CAST(sum(records) AS BIGINT) AS records
FROM {blocks}
GROUP BY block, stratum;

-- step: two_by_two. One row per rule and stratum, with the four counts of its contingency table.
SELECT
    counts.*,
    strata.stratum,
    strata.records,
    CAST(counts.count AS DOUBLE) AS both_sides,
    CAST(counts.antecedent_count - counts.count AS DOUBLE) AS left_only,
    CAST(counts.consequent_count - counts.count AS DOUBLE) AS right_only,
    strata.records - both_sides - left_only - right_only AS neither
FROM {counts}
INNER JOIN {stratum_sizes} AS strata ON counts.block = strata.block;

-- step: pooled. One row per rule. The variance is that of Robins, Breslow and Greenland.
WITH terms AS (
    SELECT
        *,
        both_sides * neither / records AS agreeing,
        left_only * right_only / records AS disagreeing,
        (both_sides + neither) / records AS agreeing_share
    FROM {two_by_two}
),

sums AS (
    SELECT
        rule_id,
        odds_ratio_of(sum(both_sides), sum(left_only), sum(right_only), sum(neither)) AS odds_ratio,
        nullif(sum(agreeing ORDER BY block), 0) AS numerator,
        nullif(sum(disagreeing ORDER BY block), 0) AS denominator,
        sum(agreeing_share * agreeing ORDER BY block) / (2 * numerator * numerator)
        + sum(agreeing_share * disagreeing + (1 - agreeing_share) * agreeing ORDER BY block)
        / (2 * numerator * denominator)
        + sum((1 - agreeing_share) * disagreeing ORDER BY block) / (2 * denominator * denominator) AS variance
    FROM terms
    GROUP BY rule_id
)

SELECT
    sums.rule_id,
    sums.odds_ratio,
    tested.chance_odds_ratio,
    coalesce(sums.numerator, 0) / sums.denominator AS pooled_odds_ratio,
    pooled_odds_ratio * exp(-z_95() * sqrt(sums.variance)) AS pooled_low,
    pooled_odds_ratio * exp(z_95() * sqrt(sums.variance)) AS pooled_high
FROM sums
INNER JOIN {tested} ON sums.rule_id = tested.listed_id;

-- step: rule_strata. One row per rule and stratum, with Woolf's interval of the odds ratio.
WITH measured AS (
    SELECT
        *,
        odds_ratio_of(both_sides, left_only, right_only, neither) AS odds_ratio,
        exp(z_95() * sqrt(log_odds_variance(both_sides, left_only, right_only, neither))) AS margin
    FROM {two_by_two}
)

SELECT
    measured.rule_id,
    measured.stratum,
    measured.records,
    measured.count,
    measured.antecedent_count,
    measured.consequent_count,
    measured.count / nullif(measured.antecedent_count, 0) AS confidence,
    measured.consequent_count / measured.records AS base_rate,
    confidence / nullif(base_rate, 0) AS lift,
    measured.odds_ratio,
    measured.odds_ratio / measured.margin AS odds_ratio_low,
    measured.odds_ratio * measured.margin AS odds_ratio_high,
    rule_verdict(odds_ratio_low, odds_ratio_high, pooled.chance_odds_ratio, pooled.odds_ratio) AS verdict
FROM measured
INNER JOIN {pooled} ON measured.rule_id = pooled.rule_id
ORDER BY measured.rule_id ASC, measured.records DESC, measured.stratum ASC;

-- step: rule_pooled. One row per rule.
WITH lost AS (
    SELECT
        rule_id,
        list(stratum ORDER BY antecedent_count DESC, stratum ASC) AS strata
    FROM {rule_strata}
    WHERE verdict IN ('vanishes', 'reverses') AND stratum IS NOT NULL
    GROUP BY rule_id
)

SELECT
    pooled.rule_id,
    CAST($by_column AS VARCHAR) AS by_column,
    pooled.odds_ratio,
    pooled.pooled_odds_ratio,
    pooled.pooled_low,
    pooled.pooled_high,
    rule_verdict(pooled.pooled_low, pooled.pooled_high, pooled.chance_odds_ratio, pooled.odds_ratio)
        AS verdict,
    coalesce(lost.strata, []) AS vanishes_in
FROM {pooled}
LEFT JOIN lost ON pooled.rule_id = lost.rule_id
ORDER BY pooled.rule_id;

-- step: totals (view). One row, about the key rules.
SELECT
    count(*) FILTER (rule_pooled.verdict = 'holds') AS holding,
    count(*) FILTER (rule_pooled.verdict IN ('vanishes', 'reverses')) AS vanishing,
    count(*) FILTER (rule_pooled.verdict = 'unclear') AS unclear,
    count(*) FILTER (rule_pooled.verdict = 'holds' AND len(rule_pooled.vanishes_in) > 0) AS partly_holding
FROM {rule_pooled}
INNER JOIN {rules} ON rule_pooled.rule_id = rules.rule_id
WHERE rules.is_key;

-- step: top_pooled (view). The printed rules again, with their odds ratios.
SELECT
    top_rules.rule_id AS rule,
    top_rules.given,
    top_rules.outcome,
    rule_pooled.odds_ratio,
    rule_pooled.pooled_odds_ratio AS pooled,
    printf('%.2f to %.2f', rule_pooled.pooled_low, rule_pooled.pooled_high)
        AS "95% interval",
    rule_pooled.verdict,
    rule_pooled.vanishes_in
FROM {top_rules}
INNER JOIN {rule_pooled} ON top_rules.rule_id = rule_pooled.rule_id
ORDER BY top_rules.rule_id;
