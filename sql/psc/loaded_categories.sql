-- One row a category that has a name.
SELECT
    item AS category,
    name
FROM all_names
WHERE length(item) = 2
ORDER BY item
