-- One row a distinct attribute value, numbered above every code.
SELECT
    CAST(100000 + row_number() OVER (ORDER BY label) AS INTEGER) AS item,
    label
FROM attribute_values
GROUP BY label
