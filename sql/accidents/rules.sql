-- One row a rule, as users see it: the worst severity first, then by lift.
SELECT
    row_number() OVER (
        ORDER BY severities.severity DESC NULLS LAST, measured.lift DESC, measured.rule_id ASC
    ) AS rule_id,
    shared.* EXCLUDE (rule_id),
    measured.level,
    severities.severity,
    severities.severity_name,
    measured.found_by,
    list_contains(CAST($key_rules AS BIGINT[]), measured.rule_id) AS is_key
FROM measured_rules AS measured
INNER JOIN rules AS shared ON measured.rule_id = shared.rule_id
LEFT JOIN severities ON measured.consequent[1] = 'severity=' || severities.severity
ORDER BY 1
