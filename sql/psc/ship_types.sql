-- One row a ship type of the paper's Table 1.
SELECT
    unnest($codes) AS ship_type_code,
    unnest($names) AS ship_type,
    unnest($others) AS other_spellings
