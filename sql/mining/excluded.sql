-- One row for each pair of codes that may not be in one set.
SELECT DISTINCT
    least(a.code, b.code) AS low_code,
    greatest(a.code, b.code) AS high_code
FROM exclusive_pairs AS pairs
INNER JOIN items AS a ON pairs.item_a = a.label
INNER JOIN items AS b ON pairs.item_b = b.label
