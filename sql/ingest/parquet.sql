-- Reads the footers of Parquet files, and copies the rows of those that cannot be scanned in place.
-- inputs: traced(_file_no, _row)
-- outputs: schemas, first_file, may_hide_nan, copied, copied_rows
-- portable: no

-- step: schemas (view). One row per file, with its columns as a text that is equal for files of one schema.
SELECT
    file_name,
    string_agg(concat_ws(' ', name, type, converted_type, logical_type), ', ' ORDER BY column_id) AS fields
FROM parquet_schema($paths)
WHERE column_id > 0
GROUP BY file_name;

-- step: first_file (view). The rows of one file, for the names and types of its columns.
SELECT * FROM read_parquet($path, hive_partitioning = FALSE);

-- step: may_hide_nan (view). One row: whether the statistics of any file may leave out a NaN. DuckDB's never
-- do.
SELECT bool_or(NOT starts_with(coalesce(created_by, ''), 'DuckDB')) AS may_hide_nan
FROM parquet_file_metadata($paths);

-- step: copied (when is_scattered). For many small files, sorting costs less than keeping the order.
SELECT * FROM {traced}
ORDER BY _file_no, _row;

-- step: copied (unless is_scattered).
SELECT * FROM {traced};

-- step: copied_rows (view). The input's own columns.
SELECT COLUMNS($names) FROM {copied};
