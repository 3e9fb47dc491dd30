-- A ship's id, in the order of their numbers.
SELECT vessel_id FROM ship_numbers
ORDER BY ship_no
