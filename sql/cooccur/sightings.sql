-- One row a position, with its instance: cell and slot in one integer, so that one place's are adjacent.
SELECT
    (x * $rows + y) * $slots + (epoch_s - $origin_s) // $slot_s AS basket,
    ship AS item,
    epoch_s
FROM cells
