-- One row a rule, as users see it.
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
FROM measured_rules
