-- One row a code that was found or has a name.
WITH known AS (
    SELECT code FROM loaded_deficiencies
    UNION
    SELECT item AS code FROM all_names
    WHERE length(item) = 5
)

SELECT
    k.code,
    n.name,
    left(k.code, 2) AS category,
    c.name AS category_name
FROM known AS k
LEFT JOIN all_names AS n ON k.code = n.item
LEFT JOIN all_names AS c ON left(k.code, 2) = c.item
ORDER BY k.code
