-- One row: the highest confidence and the highest lift among the possible rules.
SELECT
    max(count / antecedent_count) AS confidence,
    max(count / antecedent_count / consequent_count * $transactions) AS lift
FROM possible_rules
