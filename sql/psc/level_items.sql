-- One row a distinct item of an inspection: a code, or with $digits = 2 its category.
SELECT DISTINCT
    inspection_id,
    left(code, $digits) AS item
FROM found_codes
