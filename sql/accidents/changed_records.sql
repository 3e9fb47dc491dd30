-- One row: how many accidents are already stored with other causes or another severity, and the first.
WITH given AS (
    SELECT
        accident_id,
        severity,
        CAST(NULL AS VARCHAR) AS cause
    FROM accident_records
    UNION ALL
    SELECT
        accident_id,
        NULL AS severity,
        cause
    FROM accident_causes
),

earlier AS (
    SELECT
        accident_id,
        severity,
        CAST(NULL AS VARCHAR) AS cause
    FROM stored_records
    UNION ALL
    SELECT
        accident_id,
        NULL AS severity,
        cause
    FROM stored_causes
),

differences AS (
    (
        SELECT * FROM given
        EXCEPT
        SELECT * FROM earlier
    )
    UNION ALL
    (
        SELECT * FROM earlier
        EXCEPT
        SELECT * FROM given
    )
)

SELECT
    count(DISTINCT accident_id) AS accidents,
    min(accident_id) AS first_id
FROM differences
WHERE
    accident_id IN (SELECT accident_records.accident_id FROM accident_records)
    AND accident_id IN (SELECT stored_records.accident_id FROM stored_records)
