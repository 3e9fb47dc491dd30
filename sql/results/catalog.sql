-- What DuckDB's catalog and the metadata of Parquet files say about a store. Each output stands alone.
-- inputs: segments(block_id, additional_block_ids)
-- outputs: current_place, attached, storage_version, relations, stored_columns, described_columns,
--     definitions, stored_bytes, file_marks
-- portable: no

-- step: current_place (view). One row: where a name with no database or schema is looked up.
SELECT
    current_database() AS database_name,
    current_schema() AS schema_name;

-- step: attached (view). One row per attached database.
SELECT
    database_name,
    path
FROM duckdb_databases();

-- step: storage_version (view). One row: the oldest DuckDB that can open the database.
SELECT tags['storage_version'] AS storage_version
FROM duckdb_databases()
WHERE database_name = $catalog;

-- step: relations (view). One row per table or view in a database.
SELECT
    table_schema || '.' || table_name AS relation_name,
    CASE WHEN table_type = 'VIEW' THEN 'VIEW' ELSE 'TABLE' END AS kind,
    table_comment
FROM information_schema.tables
WHERE table_catalog = $catalog;

-- step: stored_columns (view). One row per table or view in the current database, with its columns.
SELECT
    schema_name || '.' || table_name AS relation_name,
    CASE
        WHEN table_oid IN (SELECT listed.table_oid FROM duckdb_tables() AS listed) THEN 'TABLE' ELSE 'VIEW'
    END AS kind,
    list(column_name ORDER BY column_index) AS column_names
FROM duckdb_columns()
WHERE database_name = current_database() AND NOT internal
GROUP BY schema_name, table_name, table_oid;

-- step: described_columns (view). One row per column of a table that has a comment.
SELECT column_name
FROM duckdb_columns()
WHERE database_name = $catalog AND schema_name = $schema AND table_name = $table AND comment IS NOT NULL;

-- step: definitions (view). One row per macro or view in the current database's main schema.
SELECT
    function_name AS definition_name,
    comment
FROM duckdb_functions()
WHERE database_name = current_database() AND schema_name = 'main'
UNION ALL
SELECT
    view_name AS definition_name,
    comment
FROM duckdb_views()
WHERE database_name = current_database() AND schema_name = 'main';

-- step: stored_bytes (view). One row: the size of the blocks that hold some segments of columns.
WITH used AS (
    SELECT DISTINCT unnest(list_append(additional_block_ids, block_id)) AS block_no
    FROM {segments}
)

SELECT
    count(*)
    * (SELECT sizes.block_size FROM pragma_database_size() AS sizes WHERE sizes.database_name = $catalog)
        AS size_bytes
FROM used
WHERE used.block_no >= 0;

-- step: file_marks (view). One row per Parquet file that a run wrote, with that run's id and format version.
SELECT
    file_name,
    max(decode(value)) FILTER (WHERE key = 'run_id') AS run_id,
    max(try_cast(decode(value) AS BIGINT)) FILTER (WHERE key = 'format_version') AS format_version
FROM parquet_kv_metadata($files)
WHERE key IN ('run_id', 'format_version')
GROUP BY file_name;
