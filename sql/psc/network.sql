-- One row an edge of the correlation network: an item on the left of some rule, and one on its right.
-- Its figures are those of the shortest such rule, and of those the most confident.
WITH edges AS (
    SELECT
        r.setting_id,
        r.stratum,
        a.item AS source,
        c.item AS target,
        count(*) OVER (PARTITION BY r.setting_id, a.item, c.item) AS rules,
        r.rule_id,
        len(r.antecedent) + len(r.consequent) AS rule_size,
        r.count,
        r.support,
        r.confidence,
        r.lift,
        row_number() OVER (
            PARTITION BY r.setting_id, a.item, c.item
            ORDER BY len(r.antecedent) + len(r.consequent), r.rule_id
        ) AS preference
    FROM psc_rules AS r
    INNER JOIN psc_rule_items AS a ON r.rule_id = a.rule_id AND a.side = 'antecedent'
    INNER JOIN psc_rule_items AS c ON r.rule_id = c.rule_id AND c.side = 'consequent'
)

SELECT
    e.setting_id,
    e.stratum,
    e.source,
    e.target,
    s.name AS source_name,
    t.name AS target_name,
    e.rules,
    e.rule_id,
    e.rule_size,
    e.count,
    e.support,
    e.confidence,
    e.lift
FROM edges AS e
LEFT JOIN item_names AS s ON e.source = s.item
LEFT JOIN item_names AS t ON e.target = t.item
WHERE e.preference = 1
ORDER BY e.setting_id, e.source, e.target
