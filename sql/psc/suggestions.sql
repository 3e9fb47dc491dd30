-- One row a suggestion, with the rule that raised it most; none where it is merely common.
-- `score` estimates the chance that the next deficiency found is this one.
WITH strongest AS (
    SELECT *
    FROM suggestion_rules
    WHERE lift > 1
    QUALIFY row_number() OVER (PARTITION BY ship, item ORDER BY effect DESC, antecedent ASC) = 1
)

SELECT
    q.ship,
    s.rank,
    s.item,
    n.name,
    category.name AS category_name,
    s.score,
    r.antecedent,
    r.antecedent_name,
    r.count,
    r.antecedent_count,
    r.confidence,
    b.base_rate,
    r.lift
FROM ranked AS s
INNER JOIN questions AS q ON s.question = q.question
INNER JOIN base_rates AS b ON s.item = b.item
LEFT JOIN strongest AS r ON q.ship = r.ship AND s.item = r.item
LEFT JOIN item_names AS n ON s.item = n.item
LEFT JOIN item_names AS category ON left(s.item, 2) = category.item
ORDER BY q.ship, s.rank
