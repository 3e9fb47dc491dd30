-- One row for each recorded run, oldest first, with the tables that it wrote.
SELECT
    run_id,
    command,
    schema_name,
    table_names
FROM main.runs
ORDER BY finished_ts
