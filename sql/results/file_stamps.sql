-- One row for each Parquet file that a run wrote, with that run's id and format version.
SELECT
    file_name,
    max(decode(value)) FILTER (WHERE key = 'run_id') AS run_id,
    max(try_cast(decode(value) AS BIGINT)) FILTER (WHERE key = 'format_version') AS format_version
FROM parquet_kv_metadata($files)
WHERE key IN ('run_id', 'format_version')
GROUP BY file_name
