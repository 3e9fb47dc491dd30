-- One row a possible rule that is more confident than every shorter one with its right side.
SELECT
    node,
    antecedent,
    antecedent_size,
    consequent,
    count,
    antecedent_count
FROM judged_splits
WHERE confidence > shorter_confidence
