-- One row a set of this level that is worth extending. A generator is rarer than each of its subsets.
-- `surplus` is how many items a set must lose to be one; it never falls as a set grows.
WITH subsets AS (
    SELECT
        node,
        min(count) AS lowest_count,
        min(surplus) AS lowest_surplus
    FROM new_links
    GROUP BY node
    HAVING count(*) = $size
),

equals AS (
    SELECT
        level.node,
        min(new_links.generator) AS generator
    FROM level
    INNER JOIN new_links ON level.node = new_links.node AND level.count = new_links.count
    GROUP BY level.node
)

SELECT
    level.node,
    level.size,
    level.parent,
    level.sibling,
    level.code,
    level.count,
    level.codes,
    CASE WHEN level.count < subsets.lowest_count THEN 0 ELSE subsets.lowest_surplus + 1 END AS surplus,
    coalesce(equals.generator, level.node) AS generator
FROM level
INNER JOIN subsets ON level.node = subsets.node
LEFT JOIN equals ON level.node = equals.node
WHERE level.count < subsets.lowest_count OR subsets.lowest_surplus < $max_surplus
