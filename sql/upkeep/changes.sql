-- Compares a table of results with the one that it replaces, by the key that is made from each row's content.
-- inputs: earlier(key), fresh(key)
-- outputs: changes
-- portable: no

-- step: earlier_keys (view, when has_ends). One row per stored key, with the time at which it ended.
SELECT
    key,
    max(end_ts) AS end_ts
FROM {earlier}
GROUP BY key;

-- step: earlier_keys (view, unless has_ends). One row per stored key.
SELECT DISTINCT
    key,
    NULL AS end_ts
FROM {earlier};

-- step: fresh_keys (view, when has_ends). One row per new key, with the time at which it ends.
SELECT
    key,
    max(end_ts) AS end_ts
FROM {fresh}
GROUP BY key;

-- step: fresh_keys (view, unless has_ends). One row per new key.
SELECT DISTINCT
    key,
    NULL AS end_ts
FROM {fresh};

-- step: changes. One row per key that is new, is gone, or now ends at another time.
SELECT
    $table_name AS table_name,
    CAST(coalesce(fresh_keys.key, earlier_keys.key) AS VARCHAR) AS key,
    CASE
        WHEN earlier_keys.key IS NULL THEN 'new'
        WHEN fresh_keys.key IS NULL THEN 'gone'
        WHEN fresh_keys.end_ts > earlier_keys.end_ts THEN 'longer'
        ELSE 'shorter'
    END AS change
FROM {fresh_keys}
FULL JOIN {earlier_keys} ON fresh_keys.key = earlier_keys.key
WHERE earlier_keys.key IS NULL OR fresh_keys.key IS NULL OR fresh_keys.end_ts != earlier_keys.end_ts
ORDER BY ALL;
