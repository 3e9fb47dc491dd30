-- One row a rule that chance does not explain, in the order in which rules may enter the short list.
-- A factor's low level mostly says that some other factor is the main one, so rules with one stay out.
WITH faint AS (
    SELECT coalesce(list(DISTINCT concat(factor, '=', level)), []) AS items
    FROM coded_sets
    WHERE level < $high_level
)

SELECT
    rules.rule_id,
    rules.level,
    rules.antecedent,
    rules.consequent[1] AS consequent,
    rules.count,
    rules.confidence,
    rules.confidence_low
FROM measured_rules AS rules
CROSS JOIN faint
WHERE
    rules.p_adjusted <= $significance AND NOT list_has_any(rules.antecedent || rules.consequent, faint.items)
ORDER BY rules.level = 'cross', len(rules.antecedent), rules.confidence_low DESC, rules.rule_id ASC
