-- One row a ship type of the paper's Table 1.
SELECT
    ship_type_code,
    ship_type
FROM ship_types
ORDER BY ship_type_code
