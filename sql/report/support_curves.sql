-- One row a point on the curve of support against rank, for each size of set. Long curves keep only
-- ranks that grow by a constant factor, which is all that a logarithmic axis can show.
WITH ranked AS (
    SELECT
        size,
        support,
        count,
        row_number() OVER (PARTITION BY size ORDER BY support DESC) AS rank,
        count(*) OVER (PARTITION BY size) AS sets
    FROM setting_itemsets
)

SELECT
    size,
    rank,
    support,
    count
FROM ranked
WHERE rank IN (1, sets) OR floor(10 * ln(rank)) > floor(10 * ln(greatest(rank - 1, 1)))
ORDER BY size, rank
