-- One row an accident. Accidents with the same causes share a `cause_set`, and are coded once.
WITH listed AS (
    SELECT
        accident_id,
        list_sort(list(cause)) AS causes
    FROM accident_causes
    GROUP BY accident_id
)

SELECT
    row_number() OVER (ORDER BY listed.causes, records.severity, records.accident_id) AS record,
    records.accident_id,
    records.severity,
    listed.causes,
    dense_rank() OVER (ORDER BY listed.causes) AS cause_set,
    -- An unknown outcome would count against every rule for a known one.
    records.severity IS NOT NULL OR NOT $has_severity AS is_mined
FROM accident_records AS records
LEFT JOIN listed ON records.accident_id = listed.accident_id
