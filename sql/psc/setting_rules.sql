-- One row a mined rule that meets this setting, renumbered after those of earlier settings.
SELECT
    rule_id,
    $earlier + row_number() OVER (ORDER BY rule_id) AS new_id
FROM rules
WHERE
    count >= $min_count
    AND CAST(count AS DECIMAL(38, 0)) * $confidence_under
    >= CAST(antecedent_count AS DECIMAL(38, 0)) * $confidence_over
