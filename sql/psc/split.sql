-- One row an inspection: held out if it is later than $split_date or, without one, in a seeded fifth.
-- An undated inspection in a split by date is on neither side.
SELECT
    inspection_id,
    CASE
        WHEN CAST($split_date AS DATE) IS NULL THEN md5(concat($seed, ':', inspection_id)) < '3333'
        ELSE inspection_date > $split_date
    END AS is_held_out
FROM inspections
