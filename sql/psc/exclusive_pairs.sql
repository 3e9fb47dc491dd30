-- One row a code and its category, which tell nothing about each other.
SELECT
    code AS item_a,
    left(code, 2) AS item_b
FROM seen_codes
