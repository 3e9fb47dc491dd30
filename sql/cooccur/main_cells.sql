-- One row a generator, with the cell that has most of its instances.
WITH by_cell AS (
    SELECT
        node,
        basket // $slots AS cell,
        count(*) AS instances
    FROM wanted_baskets
    GROUP BY node, basket // $slots
),

most AS (
    SELECT
        node,
        max(instances) AS instances
    FROM by_cell
    GROUP BY node
)

SELECT
    by_cell.node,
    min(by_cell.cell) AS cell
FROM by_cell
INNER JOIN most ON by_cell.node = most.node AND by_cell.instances = most.instances
GROUP BY by_cell.node
