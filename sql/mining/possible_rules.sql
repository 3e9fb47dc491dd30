-- One row a rule before the confidence and lift thresholds.
SELECT
    antecedents.codes AS antecedent_codes,
    splits.count,
    splits.antecedent_count,
    consequents.count AS consequent_count,
    consequents.codes AS consequent_codes,
    eligible.generator,
    eligible.size
FROM useful_splits AS splits
INNER JOIN eligible ON splits.node = eligible.node
INNER JOIN sets AS antecedents ON splits.antecedent = antecedents.node
INNER JOIN sets AS consequents ON splits.consequent = consequents.node
