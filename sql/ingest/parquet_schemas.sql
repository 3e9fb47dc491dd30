-- A Parquet file, and its columns as one text that is equal for files of one schema.
SELECT
    file_name,
    string_agg(concat_ws(' ', name, type, converted_type, logical_type), ', ' ORDER BY column_id) AS fields
FROM parquet_schema($paths)
WHERE column_id > 0
GROUP BY file_name
