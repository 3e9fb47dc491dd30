-- One row a rule that meets the thresholds, which are compared as exact fractions.
SELECT *
FROM possible_rules
WHERE
    CAST(count AS DECIMAL(38, 0)) * $confidence_under
    >= CAST(antecedent_count AS DECIMAL(38, 0)) * $confidence_over
    AND CAST(count * $transactions AS DECIMAL(38, 0)) * $lift_under
    >= CAST(antecedent_count * consequent_count AS DECIMAL(38, 0)) * $lift_over
