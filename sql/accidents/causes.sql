-- One row a cause of an accident.
SELECT DISTINCT
    given.accident_id,
    cell_causes.cause
FROM (SELECT accident_id, unnest(cells) AS cell FROM accident_rows) AS given
INNER JOIN cell_causes ON given.cell = cell_causes.cell
ORDER BY given.accident_id, cell_causes.cause
