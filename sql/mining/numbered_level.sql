-- One row a frequent set of the new level. Sets form a tree: a parent is a set without its last item.
SELECT
    $last_node + row_number() OVER (ORDER BY parent, code) AS node,
    CAST($size AS INTEGER) AS size,
    parent,
    sibling,
    code,
    count,
    0 AS surplus,
    $last_node + row_number() OVER (ORDER BY parent, code) AS generator
FROM counted
