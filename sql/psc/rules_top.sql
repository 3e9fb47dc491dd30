-- The rules that hold in most inspections beyond chance, one for each set, with names, for the printout.
WITH best AS (
    SELECT *
    FROM psc_rules
    QUALIFY row_number() OVER (PARTITION BY stratum, list_sort(antecedent || consequent) ORDER BY rule_id) = 1
    ORDER BY count - antecedent_count * base_rate DESC, rule_id ASC
    LIMIT 12
),

sides AS (
    SELECT
        i.rule_id,
        i.side,
        string_agg(concat_ws(' ', i.item, n.name), ' + ' ORDER BY i.item) AS items
    FROM psc_rule_items AS i
    SEMI JOIN best ON i.rule_id = best.rule_id
    LEFT JOIN item_names AS n ON i.item = n.item
    GROUP BY i.rule_id, i.side
)

SELECT
    r.stratum,
    a.items AS antecedent,
    c.items AS consequent,
    r.count,
    round(r.support, 3) AS support,
    round(r.confidence, 3) AS confidence,
    round(r.base_rate, 3) AS base_rate,
    round(r.lift, 2) AS lift
FROM best AS r
INNER JOIN sides AS a ON r.rule_id = a.rule_id AND a.side = 'antecedent'
INNER JOIN sides AS c ON r.rule_id = c.rule_id AND c.side = 'consequent'
ORDER BY r.count - r.antecedent_count * r.base_rate DESC, r.rule_id ASC
