-- One row an inspection.
WITH counted AS (
    SELECT
        inspection_id,
        count(*) AS n_deficiencies
    FROM all_codes
    GROUP BY inspection_id
)

SELECT
    i.* REPLACE (CAST(i.inspection_id AS VARCHAR) AS inspection_id),  -- noqa: AM04
    coalesce(c.n_deficiencies, 0) AS n_deficiencies
FROM inspections AS i
LEFT JOIN counted AS c ON i.inspection_id = c.inspection_id
ORDER BY CAST(i.inspection_id AS VARCHAR)
