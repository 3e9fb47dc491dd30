-- One row a set of this level that is worth extending. A generator is rarer than each of its subsets.
-- `surplus` is how many items a set must lose to be one; it never falls as a set grows.
WITH subsets AS (
    SELECT
        node,
        min(surplus) AS lowest_surplus,
        min(CASE WHEN is_as_frequent THEN generator END) AS generator
    FROM new_links
    GROUP BY node
    HAVING count(*) = $size
)

SELECT
    level.node,
    level.size,
    level.parent,
    level.sibling,
    level.code,
    level.count,
    CASE WHEN subsets.generator IS NULL THEN 0 ELSE subsets.lowest_surplus + 1 END AS surplus,
    coalesce(subsets.generator, level.node) AS generator
FROM level
INNER JOIN subsets ON level.node = subsets.node
WHERE subsets.generator IS NULL OR subsets.lowest_surplus < $max_surplus
