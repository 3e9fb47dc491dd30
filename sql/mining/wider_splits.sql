-- One row for each split and each later item that can move from its left side to its right.
SELECT
    splits.node,
    links.subset AS antecedent,
    splits.antecedent_size - 1 AS antecedent_size,
    sets.node AS consequent,
    links.removed AS last_code,
    splits.is_target OR right_sides.is_target AS is_target
FROM latest_splits AS splits
INNER JOIN links ON splits.antecedent = links.node AND splits.last_code < links.removed
INNER JOIN right_sides ON links.removed = right_sides.code
INNER JOIN sets ON splits.consequent = sets.parent AND links.removed = sets.code
WHERE splits.antecedent_size > 1
