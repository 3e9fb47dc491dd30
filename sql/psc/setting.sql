-- One row: a stratum and pair of thresholds, and what was found with them.
SELECT
    CAST($setting_id AS BIGINT) AS setting_id,
    CAST($stratum AS VARCHAR) AS stratum,
    CAST($inspections AS BIGINT) AS inspections,
    CAST($min_support AS DOUBLE) AS min_support,
    CAST($min_count AS BIGINT) AS min_count,
    CAST($min_confidence AS DOUBLE) AS min_confidence,
    CAST($itemsets AS BIGINT) AS itemsets,
    CAST($rules AS BIGINT) AS rules
