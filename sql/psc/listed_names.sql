-- One row a code or category that the --codes file names.
SELECT
    lpad(code, CASE WHEN length(code) <= 2 THEN 2 ELSE 5 END, '0') AS item,
    min(name) AS name
FROM named_codes
WHERE regexp_full_match(code, '\d{1,2}|\d{4,5}') AND name IS NOT NULL
GROUP BY ALL
