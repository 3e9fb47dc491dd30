-- One row: how many inspections there are, how many have a known outcome, and how many ended in detention.
SELECT
    count(*) AS inspections,
    count(detained) AS with_outcome,
    count(*) FILTER (WHERE detained) AS detentions
FROM inspections
