-- One row for each set of this level and each subset of it that has one item less and was kept.
WITH smaller AS (
    SELECT
        node,
        parent,
        code,
        count,
        surplus,
        generator
    FROM sets
    WHERE size = $size - 1
),

wanted AS (
    SELECT
        level.node,
        links.removed,
        links.subset AS subset_parent,
        level.code AS subset_code
    FROM level
    INNER JOIN links ON level.parent = links.node
    WHERE links.size = $size - 1
)

SELECT
    wanted.node,
    wanted.removed,
    smaller.node AS subset,
    smaller.count,
    smaller.surplus,
    smaller.generator
FROM wanted
INNER JOIN smaller ON wanted.subset_parent = smaller.parent AND wanted.subset_code = smaller.code
UNION ALL
SELECT
    level.node,
    level.code AS removed,
    smaller.node AS subset,
    smaller.count,
    smaller.surplus,
    smaller.generator
FROM level
INNER JOIN smaller ON level.parent = smaller.node
