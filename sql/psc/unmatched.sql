-- One row: how many ids of deficiencies are in the files of inspections, how many are not, and one of those.
WITH ids AS (
    SELECT
        inspection_id,
        bool_or(list_contains($inspection_files, _file)) AS is_listed
    FROM psc_rows
    WHERE inspection_id IS NOT NULL
    GROUP BY inspection_id
    HAVING bool_or(NOT list_contains($inspection_files, _file))
)

SELECT
    count(*) FILTER (WHERE is_listed) AS matched,
    count(*) FILTER (WHERE NOT is_listed) AS unmatched,
    min(inspection_id) FILTER (WHERE NOT is_listed) AS example
FROM ids
