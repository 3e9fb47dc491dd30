-- One row: the number of inspections, and whether the rows of any differ in ship or date at all.
WITH ids AS (
    SELECT min(hash(imo, inspection_date)) <> max(hash(imo, inspection_date)) AS differs
    FROM identified_rows
    WHERE inspection_id IS NOT NULL
    GROUP BY inspection_id
)

SELECT
    count(*) AS inspections,
    bool_or(differs) AS any_differs
FROM ids
