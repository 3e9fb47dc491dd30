-- One row a rule with every measure. Ids run from the most confident.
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
    FROM counted_rules AS rules
    LEFT JOIN fisher
        ON
            rules.count = fisher.count
            AND rules.antecedent_count = fisher.antecedent_count
            AND rules.consequent_count = fisher.consequent_count
),

intervals AS (
    SELECT
        *,
        (count + $z * $z / 2) / (antecedent_count + $z * $z) AS wilson_centre,
        $z * sqrt(count * (1 - confidence) + $z * $z / 4) / (antecedent_count + $z * $z) AS wilson_margin
    FROM shares
)

SELECT
    row_number() OVER (ORDER BY confidence DESC, count DESC, antecedent ASC, consequent ASC) AS rule_id,
    *,
    count / denominator AS support,
    (count * $transactions) / (antecedent_count * consequent_count) AS lift,
    (count * $transactions - antecedent_count * consequent_count) / $transactions / $transactions AS leverage,
    (1 - base_rate) / nullif(1 - confidence, 0) AS conviction,
    greatest(wilson_centre - wilson_margin, 0) AS confidence_low,
    CASE WHEN count = antecedent_count THEN 1 ELSE wilson_centre + wilson_margin END AS confidence_high,
    exp(log_p) AS p_value,
    exp(least(log_p + log_tests, 0)) AS p_adjusted
FROM intervals
