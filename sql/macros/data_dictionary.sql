-- One row per column of a table or view in this database, with its comment and its table's.
-- Example: FROM data_dictionary WHERE table_name = 'itemsets'
CREATE OR REPLACE VIEW data_dictionary AS
WITH relations AS (
    SELECT
        table_oid,
        comment
    FROM duckdb_tables()
    UNION ALL
    SELECT
        view_oid,
        comment
    FROM duckdb_views()
)

SELECT
    fields.schema_name,
    fields.table_name,
    relations.comment AS table_comment,
    fields.column_index,
    fields.column_name,
    fields.data_type,
    fields.comment AS column_comment
FROM duckdb_columns() AS fields
INNER JOIN relations ON fields.table_oid = relations.table_oid
WHERE fields.database_name = current_database() AND NOT fields.internal AND fields.schema_name <> '_store'
ORDER BY fields.schema_name, fields.table_name, fields.column_index
