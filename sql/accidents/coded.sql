-- One row an accident and a factor, with its score and level.
SELECT
    records.accident_id,
    coded_sets.factor,
    coded_sets.score,
    coded_sets.level
FROM record_sets AS records
INNER JOIN coded_sets ON records.cause_set = coded_sets.cause_set
ORDER BY records.accident_id, coded_sets.factor
