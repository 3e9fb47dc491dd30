-- One row an item that was mined, with its name where one is known.
SELECT
    l.label AS item,
    CASE
        WHEN l.item = 0 THEN 'outcome'
        WHEN l.item < 100 THEN 'category'
        WHEN l.item < 100000 THEN 'code'
        ELSE 'attribute'
    END AS kind,
    n.name,
    c.item AS category,
    c.name AS category_name
FROM item_labels AS l
LEFT JOIN item_names AS n ON l.label = n.item
LEFT JOIN item_names AS c ON left(l.label, 2) = c.item AND l.item BETWEEN 1 AND 99999
ORDER BY l.label
