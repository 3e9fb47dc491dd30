-- The rules whose confidence is most surely high, for the printout.
SELECT
    antecedent,
    consequent,
    count,
    round(confidence, 3) AS confidence,
    round(lift, 2) AS lift
FROM rules
ORDER BY confidence_low DESC, rule_id ASC
LIMIT 10
