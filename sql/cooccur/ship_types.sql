-- One row a ship type in the input.
SELECT DISTINCT ship_type
FROM vessels
WHERE ship_type IS NOT NULL
ORDER BY ship_type
