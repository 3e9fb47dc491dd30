-- One row an item that is no attribute. It is mined as its number, and detention as 0.
SELECT
    code_number AS item,
    code AS label
FROM seen_codes
WHERE $with_codes
UNION
SELECT
    code_number // 1000 AS item,
    left(code, 2) AS label
FROM seen_codes
WHERE $with_categories
UNION
SELECT
    0 AS item,
    'detained' AS label
WHERE $with_detention
