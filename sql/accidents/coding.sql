-- Cross-level coding: turns each set of causes into a grade for each factor, and then into items.
-- Draw 0 has the weights as they were given. Other draws have perturbed weights.
-- inputs: drawn_weights(draw, cause, factor, factor_no, weight, labels), set_causes(cause_set, cause),
--     patterns(pattern, cause_set, severity, records), members(record_no, accident_id, cause_set, pattern)
-- outputs: scaled_weights, weights, grades, coded_sets, coded, pattern_items, items, exclusive_pairs,
--     record_items, transactions
-- portable: no

-- step: scaled_weights. One row per weight in a draw, scaled so that the weights of a cause sum to 1.
WITH totals AS (
    SELECT
        draw,
        cause,
        sum(weight ORDER BY factor) AS weight
    FROM {drawn_weights}
    GROUP BY draw, cause
)

SELECT
    drawn.draw,
    drawn.cause,
    drawn.factor,
    drawn.factor_no,
    drawn.labels,
    drawn.weight / totals.weight AS weight,
    -- Whole numbers give the same sum in any order.
    CAST(ceil(drawn.weight / totals.weight * 1e14) AS BIGINT) AS weight_e14
FROM {drawn_weights} AS drawn
INNER JOIN totals ON drawn.draw = totals.draw AND drawn.cause = totals.cause;

-- step: weights (view). One row per weight. An estimated weight has Wilson's interval.
SELECT
    cause,
    factor,
    weight,
    labels,
    wilson_low(weight * labels, labels) AS weight_low,
    wilson_high(weight * labels, labels) AS weight_high
FROM {scaled_weights}
WHERE $has_weights
ORDER BY cause, factor;

-- step: grades. One row per draw, set of causes and factor that the set scores on.
WITH scores AS (
    SELECT
        weights.draw,
        set_causes.cause_set,
        weights.factor_no,
        CAST(sum(weights.weight_e14) AS DOUBLE) / 1e14 AS score
    FROM {set_causes}
    INNER JOIN {scaled_weights} AS weights ON set_causes.cause = weights.cause
    GROUP BY weights.draw, set_causes.cause_set, weights.factor_no
),

largest AS (
    SELECT
        draw,
        cause_set,
        max(score) AS score
    FROM scores
    GROUP BY draw, cause_set
)

SELECT
    scores.*,
    -- Halves round up. The margin keeps an exact half, such as 3 * (1/3) / (2/3), from falling short.
    CAST(greatest(floor($top_grade * scores.score / largest.score + 0.5 + 1e-10), $least_grade) AS INTEGER)
        AS grade
FROM scores
INNER JOIN largest ON scores.draw = largest.draw AND scores.cause_set = largest.cause_set;

-- step: coded_sets. One row per set of causes and factor, with grade 0 included.
WITH cause_sets AS (SELECT DISTINCT cause_set FROM {members}),

factors AS (
    SELECT DISTINCT
        factor_no,
        factor
    FROM {scaled_weights}
)

SELECT
    cause_sets.cause_set,
    factors.factor,
    coalesce(round(grades.score, 12), 0) AS score,
    coalesce(grades.grade, 0) AS grade,
    concat(factors.factor, '=', coalesce(grades.grade, 0)) AS item
FROM cause_sets
CROSS JOIN factors
LEFT JOIN {grades} ON cause_sets.cause_set = grades.cause_set AND factors.factor_no = grades.factor_no
WHERE $has_weights;

-- step: coded (view). One row per accident and factor.
SELECT
    members.accident_id,
    coded_sets.factor,
    coded_sets.score,
    coded_sets.grade AS level
FROM {members}
INNER JOIN {coded_sets} ON members.cause_set = coded_sets.cause_set
ORDER BY members.accident_id, coded_sets.factor;

-- step: pattern_items. One row per item of a pattern: a factor's grade, a cause or the severity.
SELECT
    patterns.pattern,
    'factor' AS kind,
    coded_sets.factor AS attribute,
    coded_sets.item
FROM {patterns}
INNER JOIN {coded_sets} ON patterns.cause_set = coded_sets.cause_set
WHERE $with_factors AND coded_sets.grade >= $least_grade
UNION ALL
SELECT
    patterns.pattern,
    'cause' AS kind,
    set_causes.cause AS attribute,
    set_causes.cause AS item
FROM {patterns}
INNER JOIN {set_causes} ON patterns.cause_set = set_causes.cause_set
WHERE $with_causes
UNION ALL
SELECT
    pattern,
    'severity' AS kind,
    'severity' AS attribute,
    concat('severity=', severity) AS item
FROM {patterns}
WHERE severity IS NOT NULL;

-- step: items. One row per item, with the number of accidents that hold it.
SELECT
    pattern_items.item,
    pattern_items.kind,
    pattern_items.attribute,
    CAST(sum(patterns.records) AS BIGINT) AS records
FROM {pattern_items}
INNER JOIN {patterns} ON pattern_items.pattern = patterns.pattern
GROUP BY ALL
ORDER BY pattern_items.kind, pattern_items.attribute, pattern_items.item;

-- step: exclusive_pairs. One row per cause and grade of a factor that the cause feeds.
-- A rule with both would only restate the weights.
SELECT
    weights.cause AS item_a,
    factors.item AS item_b
FROM {scaled_weights} AS weights
INNER JOIN {items} AS factors ON factors.kind = 'factor' AND weights.factor = factors.attribute
INNER JOIN {items} AS causes ON causes.kind = 'cause' AND weights.cause = causes.item;

-- step: record_items (view). One row per item of a mined accident. Every count can be checked here.
SELECT
    members.accident_id,
    pattern_items.item
FROM {members}
INNER JOIN {pattern_items} ON members.pattern = pattern_items.pattern
ORDER BY members.accident_id, pattern_items.item;

-- step: transactions (view). The same for the rule engine. A severity is needed only as a right side.
SELECT
    members.record_no AS basket,
    pattern_items.item
FROM {members}
INNER JOIN {pattern_items} ON members.pattern = pattern_items.pattern
WHERE pattern_items.kind <> 'severity' OR list_contains(CAST($targets AS VARCHAR[]), pattern_items.item);
