-- One row for each table or view in a database.
SELECT
    table_schema,
    table_name
FROM information_schema.tables
WHERE table_catalog = $catalog
