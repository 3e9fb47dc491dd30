-- One row a named code or category. Only --codes replaces a stored name.
WITH earlier AS (
    SELECT
        code AS item,
        name
    FROM earlier_codes
    UNION ALL
    SELECT
        category AS item,
        name
    FROM earlier_categories
)

SELECT
    coalesce(n.item, e.item) AS item,
    CASE WHEN n.preference = 1 THEN n.name ELSE coalesce(e.name, n.name) END AS name
FROM item_names AS n
FULL JOIN earlier AS e ON n.item = e.item
