-- One row a rule from either search, in the form that the rule engine measures.
WITH pooled AS (
    SELECT
        list_sort(antecedent) AS antecedent,
        consequent,
        count,
        antecedent_count,
        consequent_count,
        max(found_by) AS found_by
    FROM found_rules
    GROUP BY ALL
),

kinds AS (
    SELECT
        coalesce(list(item) FILTER (kind = 'factor'), []) AS factors,
        coalesce(list(item) FILTER (kind = 'cause'), []) AS causes,
        coalesce(list(item) FILTER (kind = 'severity'), []) AS severities
    FROM accident_items
),

-- The items of an accident with a single cause follow from the weights alone.
implied AS (
    SELECT list(concat(factor, '=', level)) AS items
    FROM coded_sets
    WHERE
        cause_set IN (
            SELECT set_causes.cause_set FROM set_causes
            GROUP BY ALL
            HAVING count(*) = 1
        )
    GROUP BY cause_set
)

SELECT
    pooled.*,
    CAST($transactions AS BIGINT) AS denominator,
    CASE
        WHEN NOT list_has_any(pooled.antecedent || pooled.consequent, kinds.causes) THEN 'factor'
        WHEN NOT list_has_any(pooled.antecedent || pooled.consequent, kinds.factors) THEN 'cause'
        ELSE 'cross'
    END AS level
FROM pooled
CROSS JOIN kinds
WHERE
    NOT list_has_any(pooled.antecedent, kinds.severities)
    AND NOT EXISTS (
        SELECT 1 FROM implied
        WHERE list_has_all(implied.items, pooled.antecedent || pooled.consequent)
    )
