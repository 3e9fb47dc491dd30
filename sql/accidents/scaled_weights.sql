-- One row a weight of a cause for a factor, as used.
SELECT
    cause,
    factor,
    weight
FROM drawn_weights
WHERE draw = 0 AND $has_weights
ORDER BY cause, factor
