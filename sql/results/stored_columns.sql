-- One row for each table or view in the current database, with the names of its columns.
SELECT
    schema_name || '.' || table_name AS name,
    CASE WHEN table_oid IN (SELECT table_oid FROM duckdb_tables()) THEN 'TABLE' ELSE 'VIEW' END AS kind,
    list(column_name ORDER BY column_index) AS column_names
FROM duckdb_columns()
WHERE database_name = current_database() AND NOT internal
GROUP BY schema_name, table_name, table_oid
