-- One row: how the input's rows are accounted for.
WITH judged AS (
    SELECT
        cell,
        count(code) AS codes,
        count(code) < count(*) AS is_malformed
    FROM cell_codes
    GROUP BY cell
)

SELECT
    coalesce(sum(c.rows), 0) AS rows,
    coalesce(sum(CASE WHEN j.is_malformed THEN c.rows ELSE c.rows_without_id END), 0) AS rejects,
    coalesce(sum((c.rows - c.rows_without_id) * j.codes), 0) AS deficiencies
FROM cells AS c
LEFT JOIN judged AS j ON c.cell = j.cell
