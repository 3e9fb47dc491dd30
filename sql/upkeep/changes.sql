-- Compares a table of results with the one that it replaces, by the key that is made from each row's content.
-- inputs: earlier(key), fresh(key), logged(run_id, table_name, key, change)
-- outputs: changes, of_runs, counts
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
    $run_id AS run_id,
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

-- step: of_runs (when logged). The changes that some runs have logged.
SELECT * FROM {logged}
WHERE list_contains($run_ids, run_id)
ORDER BY table_name, change, key;

-- step: of_runs (unless logged).
SELECT
    '' AS run_id,
    '' AS table_name,
    '' AS key,
    '' AS change
WHERE FALSE;

-- step: counts (view). One row per table and kind of change.
SELECT
    table_name,
    change,
    count(*) AS n_rows
FROM {of_runs}
GROUP BY ALL
ORDER BY ALL;
