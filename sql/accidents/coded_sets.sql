-- One row a set of causes and a factor, level 0 included.
SELECT
    cause_sets.cause_set,
    factors.factor,
    coalesce(round(set_levels.score, 12), 0) AS score,
    coalesce(set_levels.level, 0) AS level
FROM (SELECT DISTINCT cause_set FROM record_sets) AS cause_sets
CROSS JOIN factors
LEFT JOIN set_levels
    ON cause_sets.cause_set = set_levels.cause_set AND factors.factor_number = set_levels.factor_number
WHERE $has_weights
