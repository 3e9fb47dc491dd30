-- One row an instance of a mapped set: a cell and slot with all of its ships.
SELECT
    members.itemset_id,
    instances.slot_ts,
    instances.lon,
    instances.lat
FROM cooccur.itemset_items AS members
INNER JOIN cooccur.itemsets AS sets ON members.itemset_id = sets.itemset_id
INNER JOIN cooccur.instances AS instances ON members.item = instances.vessel_id
WHERE list_contains($ids, members.itemset_id)
GROUP BY members.itemset_id, sets.size, instances.instance_id, instances.slot_ts, instances.lon, instances.lat
HAVING count(*) = sets.size
