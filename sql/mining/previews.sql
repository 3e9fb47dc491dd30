-- The top sets and rules that `rules` prints.
-- inputs: itemsets(itemset_id, items, size, count, support),
--     rules(rule_id, antecedent, consequent, count, confidence, confidence_low, lift)
-- outputs: top_itemsets, top_rules
-- portable: no

-- step: top_itemsets (view). The most frequent sets. Single items come last, as they tell least.
SELECT
    items,
    count,
    support
FROM {itemsets}
ORDER BY size = 1, itemset_id
LIMIT 10;

-- step: top_rules (view). The rules whose confidence is most surely high.
SELECT
    antecedent AS left_side,
    consequent AS right_side,
    count,
    confidence,
    confidence_low AS at_least,
    lift
FROM {rules}
ORDER BY confidence_low DESC, rule_id ASC
LIMIT 10;
