-- One row a cause of a distinct set of causes.
SELECT DISTINCT
    cause_set,
    unnest(causes) AS cause
FROM record_sets
