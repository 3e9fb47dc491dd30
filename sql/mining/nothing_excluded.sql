-- No rows: any two items may be in one set.
SELECT
    code AS low_code,
    code AS high_code
FROM items
WHERE FALSE
