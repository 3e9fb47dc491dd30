-- One row a generator whose ships met in enough distinct slots.
SELECT node
FROM slot_counts
WHERE slots >= $min_slots
