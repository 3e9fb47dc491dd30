-- Ranks the factors at each severity, and says which causes are behind each factor.
-- Draw 0 is the data as it is. Every other draw is a bootstrap sample, coded with perturbed weights.
-- inputs: grades(draw, cause_set, factor_no, score, grade), samples(draw, cause_set, severity, records),
--     severities(severity, severity_name, records), scaled_weights(cause, factor, factor_no, weight),
--     patterns(cause_set, severity, records), set_causes(cause_set, cause), given_ranks(factor, rank)
-- outputs: grade_sums, ranked_draws, factor_causes, ranking, top_ranking, first_factor,
--     ranking_comparison, correlation, top_comparison
-- portable: no

-- step: grade_sums. One row per draw, severity and factor, with the sum of the factor's grades.
SELECT
    grades.draw,
    samples.severity,
    grades.factor_no,
    CAST(sum(grades.grade * samples.records) AS BIGINT) AS grades
FROM {grades}
INNER JOIN {samples} ON grades.draw = samples.draw AND grades.cause_set = samples.cause_set
GROUP BY grades.draw, samples.severity, grades.factor_no;

-- step: ranked_draws. One row per draw, severity and factor that occurs in the data.
-- Factors rank by their lift. With no severity every lift is 1, so the mean grade decides.
WITH outcomes AS (
    SELECT
        *,
        sum(records) OVER () AS all_records
    FROM {severities}
    WHERE severity IS NOT NULL OR NOT $has_severity
),

totals AS (
    SELECT
        draw,
        factor_no,
        sum(grades) AS grades
    FROM {grade_sums}
    GROUP BY draw, factor_no
    HAVING sum(grades) > 0
),

factors AS (
    SELECT DISTINCT
        factor_no,
        factor
    FROM {scaled_weights}
    WHERE factor_no IN (SELECT totals.factor_no FROM totals WHERE totals.draw = 0)
),

means AS (
    SELECT
        draws.draw,
        outcomes.severity,
        outcomes.severity_name,
        outcomes.records,
        factors.factor,
        coalesce(sums.grades, 0) / outcomes.records AS mean_level,
        totals.grades / outcomes.all_records AS overall_mean_level,
        coalesce(sums.grades, 0) * outcomes.all_records / (outcomes.records * totals.grades) AS lift
    FROM range($draws + 1) AS draws (draw)
    CROSS JOIN factors
    CROSS JOIN outcomes
    LEFT JOIN totals ON draws.draw = totals.draw AND factors.factor_no = totals.factor_no
    LEFT JOIN {grade_sums} AS sums
        ON
            draws.draw = sums.draw
            AND factors.factor_no = sums.factor_no
            AND outcomes.severity IS NOT DISTINCT FROM sums.severity
)

SELECT
    *,
    rank() OVER (PARTITION BY draw, severity ORDER BY lift DESC NULLS LAST, mean_level DESC) AS rank
FROM means;

-- step: factor_causes. One row per severity, factor and cause that feeds the factor there.
-- An accident's grade for a factor is shared among its causes in proportion to their weights.
WITH parts AS (
    SELECT
        patterns.severity,
        weights.factor,
        weights.cause,
        min(weights.weight) AS weight,
        CAST(sum(patterns.records) AS BIGINT) AS records,
        -- Whole numbers give the same sum in any order.
        sum(patterns.records * CAST(ceil(1e9 * grades.grade * weights.weight / grades.score) AS HUGEINT))
            AS part
    FROM {patterns}
    INNER JOIN {set_causes} ON patterns.cause_set = set_causes.cause_set
    INNER JOIN {scaled_weights} AS weights ON set_causes.cause = weights.cause
    INNER JOIN {grades} ON patterns.cause_set = grades.cause_set AND weights.factor_no = grades.factor_no
    WHERE $has_weights AND grades.grade > 0 AND grades.score > 0
    GROUP BY patterns.severity, weights.factor, weights.cause
)

SELECT
    parts.severity,
    severities.severity_name,
    parts.factor,
    row_number() OVER (PARTITION BY parts.severity, parts.factor ORDER BY parts.part DESC, parts.cause ASC)
        AS rank,
    parts.cause,
    parts.weight,
    parts.records,
    parts.part / sum(parts.part) OVER (PARTITION BY parts.severity, parts.factor) AS share,
    sum(parts.part) OVER (PARTITION BY parts.factor, parts.cause)
    / sum(parts.part) OVER (PARTITION BY parts.factor) AS overall_share
FROM parts
LEFT JOIN {severities} ON parts.severity = severities.severity
ORDER BY parts.severity DESC, parts.factor ASC, rank ASC;

-- step: ranking. One row per severity and factor, with percentile intervals from the other draws.
WITH intervals AS (
    SELECT
        actual.severity,
        actual.factor,
        quantile_disc(drawn.rank, [$low, $high]) AS ranks,
        avg(CAST(drawn.rank = actual.rank AS INTEGER)) AS same_rank_share,
        quantile_cont(drawn.lift, [$low, $high]) AS lifts,
        quantile_cont(drawn.mean_level, [$low, $high]) AS mean_levels
    FROM {ranked_draws} AS actual
    INNER JOIN {ranked_draws} AS drawn
        ON actual.factor = drawn.factor AND actual.severity IS NOT DISTINCT FROM drawn.severity
    WHERE actual.draw = 0 AND drawn.draw > 0
    GROUP BY actual.severity, actual.factor
),

named AS (
    SELECT
        severity,
        factor,
        list(cause ORDER BY rank) AS main_causes
    FROM {factor_causes}
    WHERE is_main_cause(rank, share)
    GROUP BY severity, factor
)

SELECT
    actual.severity,
    actual.severity_name,
    actual.rank,
    actual.factor,
    actual.records,
    actual.mean_level,
    actual.overall_mean_level,
    actual.lift,
    intervals.ranks[1] AS rank_low,
    intervals.ranks[2] AS rank_high,
    intervals.same_rank_share,
    intervals.lifts[1] AS lift_low,
    intervals.lifts[2] AS lift_high,
    intervals.mean_levels[1] AS mean_level_low,
    intervals.mean_levels[2] AS mean_level_high,
    named.main_causes
FROM {ranked_draws} AS actual
LEFT JOIN intervals
    ON actual.factor = intervals.factor AND actual.severity IS NOT DISTINCT FROM intervals.severity
LEFT JOIN named ON actual.factor = named.factor AND actual.severity IS NOT DISTINCT FROM named.severity
WHERE actual.draw = 0
ORDER BY actual.severity DESC, actual.rank ASC, actual.factor ASC;

-- step: top_ranking (view). The factors at the worst severity, for the printout.
SELECT
    rank,
    factor,
    if(severity IS NULL, mean_level, lift) AS measure,
    if(
        severity IS NULL,
        printf('%.2f to %.2f', mean_level_low, mean_level_high),
        printf('%.2f to %.2f', lift_low, lift_high)
    ) AS interval,
    rank_range(rank_low, rank_high) AS likely_ranks,
    main_causes
FROM {ranking}
QUALIFY severity IS NOT DISTINCT FROM max(severity) OVER ()
ORDER BY rank, factor
LIMIT 12;

-- step: first_factor (view). At most one row: the first factor at the worst severity, with its main causes.
SELECT
    ranking.factor,
    ranking.lift,
    list(causes.cause ORDER BY causes.rank) AS causes,
    list(causes.share ORDER BY causes.rank) AS shares
FROM {ranking}
INNER JOIN {factor_causes} AS causes
    ON ranking.factor = causes.factor AND ranking.severity IS NOT DISTINCT FROM causes.severity
WHERE
    list_contains(ranking.main_causes, causes.cause)
    AND ranking.severity IS NOT DISTINCT FROM (SELECT max(worst.severity) FROM {ranking} AS worst)
GROUP BY ranking.rank, ranking.factor, ranking.lift
ORDER BY ranking.rank, ranking.factor
LIMIT 1;

-- step: compared_draws. One row per draw, severity and factor that the user ranked, ranked among those.
-- Spearman's correlation gives tied factors the mean of their ranks.
SELECT
    drawn.draw,
    drawn.severity,
    drawn.severity_name,
    drawn.factor,
    rank() OVER given_order AS given_rank,
    rank() OVER data_order AS rank,
    rank() OVER given_order + count(*) OVER given_order AS given_doubled_rank,
    rank() OVER data_order + count(*) OVER data_order AS doubled_rank
FROM {ranked_draws} AS drawn
INNER JOIN {given_ranks} ON drawn.factor = given_ranks.factor
WINDOW
    given_order AS (PARTITION BY drawn.draw, drawn.severity ORDER BY given_ranks.rank),
    data_order AS (PARTITION BY drawn.draw, drawn.severity ORDER BY drawn.rank);

-- step: ranking_comparison. One row per severity and factor that the user ranked.
WITH ranges AS (
    SELECT
        severity,
        severity_name,
        factor,
        min(given_rank) AS given_rank,
        min(rank) FILTER (draw = 0) AS rank,
        quantile_disc(compared_draws.rank, $low) FILTER (draw > 0) AS rank_low,
        quantile_disc(compared_draws.rank, $high) FILTER (draw > 0) AS rank_high
    FROM {compared_draws}
    GROUP BY severity, severity_name, factor
)

SELECT
    *,
    given_rank BETWEEN least(rank_low, rank) AND greatest(rank_high, rank) AS agrees
FROM ranges
ORDER BY severity DESC, given_rank ASC, factor ASC;

-- step: correlation (view). One row: Spearman's rank correlation at the worst severity.
WITH by_draw AS (
    SELECT
        draw,
        count(*) AS factors,
        round(corr(given_doubled_rank, doubled_rank), 9) AS spearman
    FROM {compared_draws}
    WHERE severity IS NOT DISTINCT FROM (SELECT max(worst.severity) FROM {compared_draws} AS worst)
    GROUP BY draw
)

SELECT
    max(factors) AS factors,
    min(spearman) FILTER (draw = 0 AND isfinite(spearman)) AS correlation,
    quantile_cont(spearman, $low) FILTER (draw > 0 AND isfinite(spearman)) AS correlation_low,
    quantile_cont(spearman, $high) FILTER (draw > 0 AND isfinite(spearman)) AS correlation_high
FROM by_draw;

-- step: top_comparison (view). The comparison at the worst severity, for the printout.
SELECT
    factor,
    given_rank,
    rank AS rank_in_the_data,
    rank_range(rank_low, rank_high) AS likely_ranks,
    agrees
FROM {ranking_comparison}
QUALIFY severity IS NOT DISTINCT FROM max(severity) OVER ()
ORDER BY given_rank, factor
LIMIT 12;
