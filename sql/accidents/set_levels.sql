-- Cross-level coding: one row for each factor that a set of causes scores on, in each of a range of draws.
WITH scores AS (
    SELECT
        weights.draw,
        set_causes.cause_set,
        weights.factor_number,
        CAST(sum(weights.weight_e14) AS DOUBLE) / 1e14 AS score
    FROM set_causes
    INNER JOIN drawn_weights AS weights ON set_causes.cause = weights.cause
    WHERE weights.draw BETWEEN $first_draw AND $last_draw
    GROUP BY weights.draw, set_causes.cause_set, weights.factor_number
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
    -- Half up. The margin keeps an exact half, such as 3 * (1/3) / (2/3), from falling short.
    CAST(greatest(floor($top_level * scores.score / largest.score + 0.5 + 1e-10), $least_level) AS INTEGER)
        AS level
FROM scores
INNER JOIN largest ON scores.draw = largest.draw AND scores.cause_set = largest.cause_set
