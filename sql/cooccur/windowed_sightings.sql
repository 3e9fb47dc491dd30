-- One row for each position and each slot that its ship's window touches, starting at its time.
WITH windows AS (
    SELECT
        ships.ship,
        list_extract($windows_s, CAST(list_position($ship_types, vessels.ship_type) AS INTEGER)) AS window_s
    FROM ships
    INNER JOIN vessels ON ships.vessel_id = vessels.vessel_id
    WHERE list_contains($ship_types, vessels.ship_type)
),

slots AS (
    SELECT
        cells.*,
        unnest(range(
            (cells.epoch_s - $origin_s) // $slot_s,
            (cells.epoch_s - $origin_s + coalesce(windows.window_s, 1) - 1) // $slot_s + 1
        )) AS slot
    FROM cells
    LEFT JOIN windows ON cells.ship = windows.ship
)

SELECT
    (x * $rows + y) * $slots + slot AS basket,
    ship AS item,
    epoch_s
FROM slots
