-- One row a factor.
SELECT DISTINCT
    factor_number,
    factor
FROM drawn_weights
