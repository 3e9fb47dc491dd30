-- Pools the rules of both searches, tests them against chance, and lists them as users see them.
-- The rule engine measures `counted_rules`, which gives `measured` and `engine_rules`.
-- inputs: found_rules(antecedent, consequent, count, antecedent_count, consequent_count, found_by),
--     items(item, kind), coded_sets(cause_set, grade, item), set_causes(cause_set, cause),
--     measured(rule_id, level, found_by, log_tests), engine_rules(rule_id),
--     shuffle_tests(rule_id, chance_lift, p_value), severities(severity, severity_name),
--     patterns(pattern, cause_set, records), pattern_items(pattern, kind, attribute, item),
--     scaled_weights(cause, factor, weight)
-- outputs: counted_rules, coded_rules, tested, key_candidates, rules, totals, top_rules
-- portable: no

-- step: counted_rules. One row per rule from either search.
WITH pooled AS (
    SELECT
        list_sort(antecedent) AS antecedent,
        consequent,
        count,
        antecedent_count,
        consequent_count,
        max(found_by) AS found_by
    FROM {found_rules}
    GROUP BY ALL
),

kinds AS (
    SELECT
        coalesce(list(item) FILTER (kind = 'factor'), []) AS factors,
        coalesce(list(item) FILTER (kind = 'cause'), []) AS causes,
        coalesce(list(item) FILTER (kind = 'severity'), []) AS severities
    FROM {items}
),

-- The grades of an accident with a single cause follow from the weights alone.
implied AS (
    SELECT list(item) AS items
    FROM {coded_sets}
    WHERE cause_set IN (SELECT set_causes.cause_set FROM {set_causes} GROUP BY ALL HAVING count(*) = 1)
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
    );

-- step: coded_rules (view). One row per rule whose two sides the coding can tie together.
-- A severity is not coded, so Fisher's test is already exact for a rule that has one on its right.
SELECT
    rule_id,
    antecedent,
    consequent,
    count,
    antecedent_count,
    consequent_count
FROM {measured}
WHERE level <> 'cause' AND consequent[1] NOT IN (SELECT items.item FROM {items} WHERE items.kind = 'severity')
ORDER BY rule_id;

-- step: tested. One row per rule, with the p-values that fit the way in which it was coded.
SELECT
    engine_rules.* REPLACE (
        coalesce(shuffle_tests.p_value, engine_rules.p_value) AS p_value,
        CASE
            WHEN shuffle_tests.rule_id IS NULL THEN engine_rules.p_adjusted
            ELSE exp(least(ln(greatest(shuffle_tests.p_value, 1e-300)) + measured.log_tests, 0))
        END AS p_adjusted
    ),
    measured.level,
    severities.severity,
    severities.severity_name,
    measured.found_by,
    if(shuffle_tests.rule_id IS NULL, 1, shuffle_tests.chance_lift) AS chance_lift,
    coalesce(shuffle_tests.chance_odds_ratio, 1) AS chance_odds_ratio,
    row_number() OVER (
        ORDER BY severities.severity DESC NULLS LAST, engine_rules.lift DESC, engine_rules.rule_id ASC
    ) AS listed_id
FROM {engine_rules}
INNER JOIN {measured} ON engine_rules.rule_id = measured.rule_id
LEFT JOIN {shuffle_tests} ON engine_rules.rule_id = shuffle_tests.rule_id
LEFT JOIN {severities} ON engine_rules.consequent[1] = 'severity=' || severities.severity;

-- step: key_candidates (view). One row per rule that beats chance, in the order of choosing key rules.
-- A low grade mostly says that some other factor is the main one, so rules with one are left out.
WITH low_grades AS (
    SELECT coalesce(list(DISTINCT item), []) AS items
    FROM {coded_sets}
    WHERE grade < $least_high_grade
)

SELECT
    tested.listed_id,
    tested.level,
    tested.antecedent,
    tested.consequent[1] AS consequent,
    tested.count,
    tested.confidence,
    tested.confidence_low
FROM {tested}
CROSS JOIN low_grades
WHERE
    tested.p_adjusted <= $significance
    -- Among very many accidents a slight excess is significant, so the lift must also be there beyond chance.
    AND (tested.chance_lift = 1 OR tested.lift >= $min_lift * coalesce(tested.chance_lift, 0))
    AND NOT list_has_any(tested.antecedent || tested.consequent, low_grades.items)
ORDER BY tested.level = 'cross', len(tested.antecedent), tested.confidence_low DESC, tested.rule_id ASC;

-- step: main_causes. One row per rule with a factor, with the causes that feed it in the rule's accidents.
-- This is costly, so it is done for the key rules and for a limited number of others.
WITH explained AS (
    SELECT
        listed_id,
        antecedent || consequent AS items,
        list_contains(CAST($key_rules AS BIGINT[]), listed_id) AS is_key
    FROM {tested}
    WHERE level <> 'cause'
    QUALIFY is_key OR row_number() OVER (ORDER BY listed_id) <= $most_explained
),

explained_items AS (
    SELECT
        listed_id,
        len(items) AS size,
        unnest(items) AS item
    FROM explained
),

holding AS (
    SELECT
        explained_items.listed_id,
        pattern_items.pattern
    FROM explained_items
    INNER JOIN {pattern_items} ON explained_items.item = pattern_items.item
    GROUP BY explained_items.listed_id, explained_items.size, pattern_items.pattern
    HAVING count(*) = explained_items.size
),

rule_causes AS (
    SELECT
        holding.listed_id,
        set_causes.cause,
        sum(patterns.records) AS records
    FROM holding
    INNER JOIN {patterns} ON holding.pattern = patterns.pattern
    INNER JOIN {set_causes} ON patterns.cause_set = set_causes.cause_set
    GROUP BY holding.listed_id, set_causes.cause
),

scores AS (
    SELECT
        rule_causes.listed_id,
        weights.factor,
        rule_causes.cause,
        rule_causes.records * weights.weight_e14 AS score,
        row_number() OVER (
            PARTITION BY rule_causes.listed_id, weights.factor ORDER BY score DESC, rule_causes.cause ASC
        ) AS rank,
        score / sum(score) OVER (PARTITION BY rule_causes.listed_id, weights.factor) AS share
    FROM explained_items
    INNER JOIN {items} ON explained_items.item = items.item AND items.kind = 'factor'
    INNER JOIN {scaled_weights} AS weights ON items.attribute = weights.factor
    INNER JOIN rule_causes
        ON explained_items.listed_id = rule_causes.listed_id AND weights.cause = rule_causes.cause
),

named AS (
    SELECT
        listed_id,
        cause,
        max(share) AS share
    FROM scores
    WHERE is_main_cause(rank, scores.share)
    GROUP BY listed_id, cause
)

SELECT
    listed_id,
    list(cause ORDER BY share DESC, cause ASC) AS main_causes
FROM named
GROUP BY listed_id;

-- step: rules. One row per rule, the worst severity first and then by lift.
SELECT
    tested.listed_id AS rule_id,
    tested.* EXCLUDE (rule_id, listed_id, chance_lift, chance_odds_ratio),
    list_contains(CAST($key_rules AS BIGINT[]), tested.listed_id) AS is_key,
    tested.chance_lift,
    main_causes.main_causes
FROM {tested}
LEFT JOIN {main_causes} ON tested.listed_id = main_causes.listed_id
ORDER BY tested.listed_id;

-- step: totals (view). One row.
SELECT
    count(*) AS rules,
    count(*) FILTER (found_by = 'iga') AS genetic_rules,
    count(*) FILTER (is_key) AS key_rules
FROM {rules};

-- step: top_rules (view). The key rules, or the strongest if none is key, for the printout.
-- It has up to 20 for the worst severity and 4 for each other, and takes short rules first.
SELECT
    rule_id,
    array_to_string(antecedent, ' + ') AS given,
    coalesce(if(severity_name <> CAST(severity AS VARCHAR), severity_name, NULL), consequent[1]) AS outcome,
    count,
    confidence,
    base_rate,
    lift,
    chance_lift,
    main_causes
FROM {rules}
WHERE is_key = (SELECT bool_or(listed.is_key) FROM {rules} AS listed)
QUALIFY
    row_number() OVER (PARTITION BY severity ORDER BY level = 'cross', len(antecedent), rule_id)
    <= if(severity IS NOT DISTINCT FROM max(severity) OVER (), 20, 4)
ORDER BY severity DESC NULLS LAST, level = 'cross', level ASC, rule_id ASC;
