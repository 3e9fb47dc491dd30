-- One row a possible rule. Unless redundant rules are wanted, its left side is a generator.
SELECT
    splits.node,
    splits.antecedent,
    splits.antecedent_size,
    splits.consequent,
    whole.count,
    antecedents.count AS antecedent_count
FROM latest_splits AS splits
INNER JOIN sets AS whole ON splits.node = whole.node
INNER JOIN sets AS antecedents ON splits.antecedent = antecedents.node
WHERE splits.is_target AND ($keep_redundant OR antecedents.surplus = 0)
