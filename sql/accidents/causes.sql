-- One row a cause of an accident.
WITH given AS (
    SELECT
        accident_id,
        unnest(cells) AS cell
    FROM accident_rows
)

SELECT DISTINCT
    given.accident_id,
    cell_causes.cause
FROM given
INNER JOIN cell_causes ON given.cell = cell_causes.cell
ORDER BY given.accident_id, cell_causes.cause
