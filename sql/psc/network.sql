-- One row an edge of the correlation network: an item on the left of some rule, and one on its right.
-- Its figures are those of the shortest such rule, and of those the most confident, which has the lowest id.
WITH sources AS (
    SELECT
        setting_id,
        (len(antecedent) + len(consequent)) * 4294967296 + rule_id AS size_then_id,
        consequent,
        unnest(antecedent) AS source
    FROM psc_rules
),

links AS (
    SELECT
        setting_id,
        size_then_id,
        source,
        unnest(consequent) AS target
    FROM sources
),

edges AS (
    SELECT
        source,
        target,
        count(*) AS rules,
        min(size_then_id) % 4294967296 AS rule_id,
        min(size_then_id) // 4294967296 AS rule_size
    FROM links
    GROUP BY setting_id, source, target
)

SELECT
    r.setting_id,
    r.stratum,
    e.source,
    e.target,
    s.name AS source_name,
    t.name AS target_name,
    e.rules,
    e.rule_id,
    e.rule_size,
    r.count,
    r.support,
    r.confidence,
    r.lift
FROM edges AS e
INNER JOIN psc_rules AS r ON e.rule_id = r.rule_id
LEFT JOIN item_names AS s ON e.source = s.item
LEFT JOIN item_names AS t ON e.target = t.item
ORDER BY r.setting_id, e.source, e.target
