-- One row: the record of this run. Lists and settings are JSON text, which every BI tool can read.
SELECT
    $run_id AS run_id,
    $command AS command,
    $schema_name AS schema_name,
    $table_names AS table_names,
    $started_ts AS started_ts,
    $finished_ts AS finished_ts,
    $parameters AS parameters,
    $inputs AS inputs,
    $summary AS summary,
    $version AS version,
    CAST($format_version AS BIGINT) AS format_version
