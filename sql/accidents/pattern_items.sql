-- One row an item of a distinct record: a factor's level, a cause or the severity.
SELECT
    patterns.pattern,
    'factor' AS kind,
    coded_sets.factor AS attribute,
    concat(coded_sets.factor, '=', coded_sets.level) AS item
FROM patterns
INNER JOIN coded_sets ON patterns.cause_set = coded_sets.cause_set
WHERE $with_factors AND (coded_sets.level > 0 OR $with_level_zero)
UNION ALL
SELECT
    patterns.pattern,
    'cause' AS kind,
    set_causes.cause AS attribute,
    set_causes.cause AS item
FROM patterns
INNER JOIN set_causes ON patterns.cause_set = set_causes.cause_set
WHERE $with_causes
UNION ALL
SELECT
    pattern,
    'severity' AS kind,
    'severity' AS attribute,
    concat('severity=', severity) AS item
FROM patterns
WHERE severity IS NOT NULL
