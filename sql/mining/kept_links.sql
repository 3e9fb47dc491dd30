-- One row for each set of this level and each subset of it that has one item less.
SELECT
    level.node,
    level.size,
    new_links.removed,
    new_links.subset
FROM new_links
INNER JOIN level ON new_links.node = level.node
