-- One row a weight in a draw, scaled so that a cause's weights sum to 1. Draw 0 is the weights as given;
-- the others multiply each by a number within 1 +- $noise, fixed by a digest of the seed and its place.
WITH drawn AS (
    SELECT
        draws.draw,
        given.cause,
        given.factor,
        dense_rank() OVER (ORDER BY given.factor) AS factor_number,
        given.weight * (1 + sign(draws.draw) * $noise * (
            md5_number_lower(concat_ws('|', $seed, draws.draw, given.cause, given.factor)) / pow(2, 63) - 1
        )) AS weight
    FROM given_weights AS given
    CROSS JOIN range($draws + 1) AS draws (draw)
),

totals AS (
    SELECT
        draw,
        cause,
        sum(weight ORDER BY factor) AS weight
    FROM drawn
    GROUP BY draw, cause
)

SELECT
    drawn.draw,
    drawn.cause,
    drawn.factor,
    drawn.factor_number,
    drawn.weight / totals.weight AS weight,
    -- Whole numbers add up alike in any order.
    CAST(ceil(drawn.weight / totals.weight * 1e14) AS BIGINT) AS weight_e14
FROM drawn
INNER JOIN totals ON drawn.draw = totals.draw AND drawn.cause = totals.cause
