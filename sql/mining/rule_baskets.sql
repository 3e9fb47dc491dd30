-- One row for each rule and each transaction that holds both its sides.
SELECT
    rules.rule_id,
    baskets.basket
FROM measured_rules AS rules
INNER JOIN wanted_baskets AS baskets ON rules.generator = baskets.node
