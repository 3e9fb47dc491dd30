-- One row a distinct text in the cause columns.
SELECT
    cell,
    count(*) AS occurrences
FROM (SELECT unnest(cells) AS cell FROM accident_rows) AS given
WHERE cell IS NOT NULL
GROUP BY cell
