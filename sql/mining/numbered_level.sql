-- One row a frequent set of the new level. Sets form a tree: a parent is a set without its last item.
SELECT
    $last_node + row_number() OVER (ORDER BY counted.parent, counted.code) AS node,
    level.size + 1 AS size,
    counted.parent,
    counted.sibling,
    counted.code,
    counted.count,
    list_append(level.codes, counted.code) AS codes
FROM counted
INNER JOIN level ON counted.parent = level.node
