-- The key rules, or the strongest where none is key: up to 20 for the worst severity, and 4 for each other.
-- Short rules are picked first.
SELECT
    coalesce(severity_name, consequent[1]) AS outcome,
    level,
    array_to_string(antecedent, ' + ') AS given,
    count,
    round(confidence, 3) AS confidence,
    round(base_rate, 3) AS base_rate,
    round(lift, 2) AS lift
FROM rules
WHERE is_key = (SELECT bool_or(listed.is_key) FROM rules AS listed)
QUALIFY
    row_number() OVER (PARTITION BY severity ORDER BY level = 'cross', len(antecedent), rule_id)
    <= CASE WHEN severity IS NOT DISTINCT FROM max(severity) OVER () THEN 20 ELSE 4 END
ORDER BY severity DESC NULLS LAST, level = 'cross', level ASC, rule_id ASC
