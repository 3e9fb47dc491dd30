-- One row a set of the level before whose children on this level can be joined to each other.
SELECT
    parent,
    count(*) AS children
FROM level
GROUP BY parent
HAVING count(*) > 1
