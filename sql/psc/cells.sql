-- One row a distinct cell of the code column. There are few, so each is parsed once.
SELECT
    code AS cell,
    count(*) AS rows,
    count(*) - count(inspection_id) AS rows_without_id
FROM psc_rows
GROUP BY code
