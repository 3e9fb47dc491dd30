-- One row a rule that bears on a suggestion, with exact counts. `effect` is the factor by which it changed
-- the suggestion's odds, after smoothing and weighting.
SELECT
    q.ship,
    s.rank,
    s.item,
    r.clue AS antecedent,
    n.name AS antecedent_name,
    r.count,
    r.clue_count AS antecedent_count,
    r.count / r.clue_count AS confidence,
    b.base_rate,
    r.count / r.clue_count / b.base_rate AS lift,
    exp(c.weight * (r.gain + r.loss)) AS effect
FROM ranked AS s
INNER JOIN questions AS q ON s.question = q.question
INNER JOIN weighted_clues AS c ON s.question = c.question
INNER JOIN clue_rules AS r ON c.clue = r.clue AND s.item = r.item
INNER JOIN base_rates AS b ON s.item = b.item
LEFT JOIN item_names AS n ON r.clue = n.item
ORDER BY q.ship ASC, s.rank ASC, effect DESC, antecedent ASC
