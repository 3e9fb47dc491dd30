-- One row a severity and a factor, ranked by how much higher the factor's mean level is at that severity
-- than overall. With no severity the mean level itself ranks. The other draws show how firm each rank is.
WITH outcomes AS (
    SELECT
        *,
        sum(records) OVER () AS all_records
    FROM severities
    WHERE severity IS NOT NULL OR NOT $has_severity
),

means AS (
    SELECT
        present.draw,
        outcomes.severity,
        outcomes.severity_name,
        outcomes.records,
        present.factor_number,
        coalesce(sums.levels, 0) / outcomes.records AS mean_level,
        present.levels / outcomes.all_records AS overall_mean_level,
        coalesce(sums.levels, 0) * outcomes.all_records / (outcomes.records * present.levels) AS lift
    FROM (
        SELECT
            draw,
            factor_number,
            sum(levels) AS levels
        FROM level_sums
        GROUP BY draw, factor_number
        HAVING sum(levels) > 0
    ) AS present
    CROSS JOIN outcomes
    LEFT JOIN level_sums AS sums
        ON
            present.draw = sums.draw
            AND present.factor_number = sums.factor_number
            AND outcomes.severity IS NOT DISTINCT FROM sums.severity
),

ranked AS (
    SELECT
        *,
        rank() OVER (PARTITION BY draw, severity ORDER BY lift DESC, mean_level DESC) AS rank
    FROM means
)

SELECT
    given.severity,
    given.severity_name,
    given.rank,
    factors.factor,
    given.records,
    given.mean_level,
    given.overall_mean_level,
    given.lift,
    quantile_disc(drawn.rank, 0.05) AS rank_low,
    quantile_disc(drawn.rank, 0.95) AS rank_high,
    avg(CAST(drawn.rank = given.rank AS INTEGER)) AS same_rank_share
FROM ranked AS given
INNER JOIN factors ON given.factor_number = factors.factor_number
LEFT JOIN ranked AS drawn
    ON
        drawn.draw > 0
        AND given.factor_number = drawn.factor_number
        AND given.severity IS NOT DISTINCT FROM drawn.severity
WHERE given.draw = 0
GROUP BY ALL
ORDER BY given.severity DESC, given.rank ASC, factors.factor ASC
