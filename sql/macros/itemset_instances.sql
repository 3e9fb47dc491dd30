-- One row for each instance that `cooccur` counted for a set: `instance_id, slot_ts, lon, lat`.
-- Example: FROM itemset_instances(1)
CREATE OR REPLACE MACRO itemset_instances(wanted_id) AS TABLE
    SELECT
        instances.instance_id,
        instances.slot_ts,
        instances.lon,
        instances.lat
    FROM cooccur.itemsets
    INNER JOIN cooccur.itemset_items ON itemsets.itemset_id = itemset_items.itemset_id
    INNER JOIN cooccur.instances ON itemset_items.item = instances.vessel_id
    WHERE itemsets.itemset_id = wanted_id
    GROUP BY instances.instance_id, instances.slot_ts, instances.lon, instances.lat, itemsets.size
    HAVING count(*) = itemsets.size
    ORDER BY instances.slot_ts, instances.instance_id
