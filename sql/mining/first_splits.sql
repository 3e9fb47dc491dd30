-- One row for each set and each item of it that could be the right side of a rule.
SELECT
    links.node,
    links.subset AS antecedent,
    links.size - 1 AS antecedent_size,
    CAST(links.removed AS BIGINT) AS consequent,
    links.removed AS last_code,
    right_sides.is_target
FROM links
INNER JOIN right_sides ON links.removed = right_sides.code
WHERE links.size BETWEEN 2 AND $max_size AND (right_sides.is_target OR $max_consequent > 1)
