-- One row a closed set: a generator with every item that all its transactions hold. It is maximal
-- when no other item leaves it frequent.
WITH extensions AS (
    SELECT
        links.subset AS node,
        links.removed AS code,
        eligible.count
    FROM links
    INNER JOIN eligible ON links.node = eligible.node
),

generators AS (
    SELECT
        node,
        count,
        codes
    FROM eligible
    WHERE surplus = 0 AND size <= $max_size
),

absorbed AS (
    SELECT
        generators.node,
        list(extensions.code) FILTER (WHERE extensions.count = generators.count) AS codes,
        min(extensions.count) AS lowest_count
    FROM generators
    INNER JOIN extensions ON generators.node = extensions.node
    GROUP BY generators.node
),

closures AS (
    SELECT
        generators.node,
        generators.count,
        CASE
            WHEN absorbed.codes IS NULL THEN generators.codes
            ELSE list_sort(list_concat(generators.codes, absorbed.codes))
        END AS codes
    FROM generators
    LEFT JOIN absorbed ON generators.node = absorbed.node
    WHERE NOT $only_maximal OR coalesce(absorbed.lowest_count, generators.count) = generators.count
)

SELECT
    min(node) AS node,
    min(node) AS generator,
    len(codes) AS size,
    count,
    codes
FROM closures
WHERE len(codes) BETWEEN $min_size AND $max_size
GROUP BY codes, count
