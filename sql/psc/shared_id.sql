-- At most one row: an id whose rows cannot be of one inspection.
SELECT inspection_id
FROM identified_rows
WHERE inspection_id IS NOT NULL
GROUP BY inspection_id
HAVING min(imo) <> max(imo) OR max(inspection_date) - min(inspection_date) > $longest_days
ORDER BY inspection_id
LIMIT 1
