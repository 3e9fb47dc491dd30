-- One row a ship in some set.
SELECT
    items.label AS vessel_id,
    vessels.name,
    vessels.imo,
    vessels.ship_type,
    items.count AS instances
FROM items
LEFT JOIN vessels ON items.label = vessels.vessel_id
WHERE items.label IN (SELECT itemset_items.item FROM itemset_items)
ORDER BY items.label
