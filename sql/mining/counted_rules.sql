-- One row a rule, with labels for codes.
SELECT
    list_sort(list_transform(rules.antecedent_codes, lambda code: labels.by_code[code])) AS antecedent,
    list_sort(list_transform(rules.consequent_codes, lambda code: labels.by_code[code])) AS consequent,
    rules.count,
    rules.antecedent_count,
    rules.consequent_count,
    list_extract($denominators, least(rules.size, $levels)) AS denominator,
    rules.generator
FROM passing_rules AS rules
CROSS JOIN labels
