-- One row a draw, severity and factor, with the sum of the factor's levels.
SELECT
    set_levels.draw,
    patterns.severity,
    set_levels.factor_number,
    sum(set_levels.level * patterns.records) AS levels
FROM set_levels
INNER JOIN patterns ON set_levels.cause_set = patterns.cause_set
GROUP BY set_levels.draw, patterns.severity, set_levels.factor_number
