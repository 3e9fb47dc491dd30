-- One row a set of ships that met in enough distinct slots.
SELECT node
FROM wanted_baskets
GROUP BY node
HAVING count(DISTINCT basket % $slots) >= $min_slots
