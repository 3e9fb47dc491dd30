-- The rules whose confidence is most surely high, for the printout.
SELECT
    list_transform(top.antecedent, lambda id: coalesce(names.by_id[id], id)) AS where_these_are,
    list_transform(top.consequent, lambda id: coalesce(names.by_id[id], id)) AS so_is,
    top.count,
    round(top.confidence, 2) AS confidence
FROM (SELECT * FROM rules ORDER BY confidence_low DESC, rule_id ASC LIMIT 5) AS top
CROSS JOIN display_names AS names
ORDER BY top.confidence_low DESC, top.rule_id ASC
