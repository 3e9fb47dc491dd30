-- One row: whether the statistics of any of these files may leave out a NaN. DuckDB writes none around one.
SELECT bool_or(NOT starts_with(coalesce(created_by, ''), 'DuckDB')) AS may_hide_nan
FROM parquet_file_metadata($paths)
