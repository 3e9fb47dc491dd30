-- Gives rules their measures and ids, however they were found. Further columns stay in `measured`.
-- inputs: counted_rules(antecedent, consequent, count, antecedent_count, consequent_count, denominator)
-- outputs: measured, rules, rule_items
-- portable: yes

-- step: fisher. One row per distinct table of counts, with the log of Fisher's one-sided exact p-value: the
-- chance of so many joint transactions or more if the two sides were independent.
WITH tables AS (
    SELECT DISTINCT
        count,
        antecedent_count,
        consequent_count
    FROM {counted_rules}
),

-- The tail that points away from the mean is summed, because its terms only shrink. Swapping the columns
-- of the table turns the lower tail into an upper one.
sided AS (
    SELECT
        *,
        count * $transactions > antecedent_count * consequent_count AS is_above,
        CAST($transactions - antecedent_count - consequent_count + count AS DOUBLE) AS neither
    FROM tables
),

cells AS (
    SELECT
        *,
        CAST(CASE WHEN is_above THEN count ELSE antecedent_count - count + 1 END AS DOUBLE) AS a,
        CAST(CASE WHEN is_above THEN antecedent_count - count ELSE count - 1 END AS DOUBLE) AS b,
        CAST(CASE WHEN is_above THEN consequent_count - count ELSE neither - 1 END AS DOUBLE) AS c,
        CAST(CASE WHEN is_above THEN neither ELSE consequent_count - count + 1 END AS DOUBLE) AS d
    FROM sided
),

-- Terms fall below 1e-13 of the first after 30 / -ln(first ratio) steps, or after 8 standard deviations.
lengths AS (
    SELECT
        *,
        CAST(floor(least(
            b,
            c,
            1 + 30 / greatest(ln((a + 1) * (d + 1) / greatest(b * c, 1)), 1e-9),
            16 + 8 / sqrt(1 / (a + 1) + 1 / (b + 1) + 1 / (c + 1) + 1 / (d + 1))
        )) AS INTEGER) AS terms
    FROM cells
    WHERE b >= 0 AND c >= 0
),

-- Each term over the one before, from the last term to the second.
series AS (
    SELECT
        *,
        list_transform(range(-terms, 0), lambda j: (b + j + 1) * (c + j + 1) / (a - j) / (d - j)) AS ratios
    FROM lengths
),

-- The linter cannot parse a lambda of two arguments.
tails AS (
    SELECT
        count,
        antecedent_count,
        consequent_count,
        is_above,
        lgamma(a + b + 1) + lgamma(c + d + 1) + lgamma(a + c + 1) + lgamma(b + d + 1)
        - lgamma(a + 1) - lgamma(b + 1) - lgamma(c + 1) - lgamma(d + 1) - lgamma(a + b + c + d + 1)
        + ln(list_reduce(ratios, lambda later, ratio: 1 + ratio * later, 1e0)) AS log_tail  -- noqa
    FROM series
)

SELECT
    count,
    antecedent_count,
    consequent_count,
    CASE WHEN is_above THEN least(log_tail, 0) ELSE ln(1 - exp(log_tail)) END AS log_p
FROM tails;

-- step: measured. One row per rule, with every measure. Ids run from the most confident.
WITH shares AS (
    SELECT
        rules.*,
        rules.count / rules.antecedent_count AS confidence,
        rules.consequent_count / $transactions AS base_rate,
        -- A table with no lower tail is the least extreme there is.
        coalesce(fisher.log_p, 0) AS log_p,
        -- The rules of this shape that the items could form, for Bonferroni's correction.
        lgamma($items + 1) - lgamma(len(rules.antecedent) + 1) - lgamma(len(rules.consequent) + 1)
        - lgamma(greatest($items - len(rules.antecedent) - len(rules.consequent), 0) + 1) AS log_tests
    FROM {counted_rules} AS rules
    LEFT JOIN {fisher}
        ON
            rules.count = fisher.count
            AND rules.antecedent_count = fisher.antecedent_count
            AND rules.consequent_count = fisher.consequent_count
)

SELECT
    row_number() OVER (ORDER BY confidence DESC, count DESC, antecedent ASC, consequent ASC) AS rule_id,
    *,
    count / denominator AS support,
    (count * $transactions) / (antecedent_count * consequent_count) AS lift,
    (count * $transactions - antecedent_count * consequent_count) / $transactions / $transactions AS leverage,
    (1 - base_rate) / nullif(1 - confidence, 0) AS conviction,
    wilson_low(count, antecedent_count) AS confidence_low,
    wilson_high(count, antecedent_count) AS confidence_high,
    exp(log_p) AS p_value,
    exp(least(log_p + log_tests, 0)) AS p_adjusted
FROM shares;

-- step: rules (view). One row per rule, as users see it.
SELECT
    rule_id,
    antecedent,
    consequent,
    count,
    support,
    confidence,
    lift,
    antecedent_count,
    consequent_count,
    base_rate,
    leverage,
    conviction,
    confidence_low,
    confidence_high,
    p_value,
    p_adjusted
FROM {measured};

-- step: rule_items (view). One row per item of a rule.
WITH sides AS (
    SELECT
        rule_id,
        'antecedent' AS side,
        antecedent AS items
    FROM {rules}
    UNION ALL
    SELECT
        rule_id,
        'consequent' AS side,
        consequent AS items
    FROM {rules}
)

SELECT
    rule_id,
    side,
    unnest(items) AS item
FROM sides;
