-- One row for each instance of two or more ships, and each ship in it that is in some set.
SELECT
    placed.basket AS instance_id,
    make_timestamp((placed.basket % $slots * $slot_s + $origin_s) * 1000000) AS slot_ts,
    cell_centres.lon,
    cell_centres.lat,
    items.label AS vessel_id
FROM placed
INNER JOIN items ON placed.code = items.code
INNER JOIN cell_centres ON placed.basket // $slots = cell_centres.cell
WHERE items.label IN (SELECT named_ships.vessel_id FROM named_ships)
ORDER BY placed.basket, items.label_rank
