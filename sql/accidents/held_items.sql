-- One row an item of a mined accident.
SELECT
    records.record AS basket,
    records.accident_id,
    pattern_items.item
FROM record_sets AS records
INNER JOIN patterns
    ON records.cause_set = patterns.cause_set AND records.severity IS NOT DISTINCT FROM patterns.severity
INNER JOIN pattern_items ON patterns.pattern = pattern_items.pattern
