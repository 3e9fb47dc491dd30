-- One row an item of an inspection, in order of stratum so that reading one skips the others.
SELECT
    s.stratum,
    i.basket,
    i.item
FROM all_items AS i
INNER JOIN strata AS s ON i.basket = s.inspection_id
ORDER BY s.stratum, i.basket
