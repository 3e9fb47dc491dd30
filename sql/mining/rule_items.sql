-- One row an item of a rule.
WITH sides AS (
    SELECT
        rule_id,
        'antecedent' AS side,
        antecedent AS items
    FROM rules
    UNION ALL
    SELECT
        rule_id,
        'consequent' AS side,
        consequent AS items
    FROM rules
)

SELECT
    rule_id,
    side,
    unnest(items) AS item
FROM sides
