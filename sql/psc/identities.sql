-- One row: the number of inspections, and an id whose rows cannot be of one inspection, if there is one.
WITH ids AS (
    SELECT
        inspection_id,
        min(imo) <> max(imo) OR max(inspection_date) - min(inspection_date) > $longest_days AS is_shared
    FROM identified_rows
    WHERE inspection_id IS NOT NULL
    GROUP BY inspection_id
)

SELECT
    count(*) AS inspections,
    min(inspection_id) FILTER (WHERE is_shared) AS shared_id
FROM ids
