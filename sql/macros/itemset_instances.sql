-- One row for each instance that `cooccur` counted for a set: `instance_id, slot_ts, lon, lat`.
-- Example: FROM itemset_instances(1)
CREATE OR REPLACE MACRO itemset_instances(wanted_id) AS TABLE
    WITH members AS (
        SELECT
            itemset_items.item,
            count(*) OVER () AS size
        FROM cooccur.itemset_items
        WHERE itemset_items.itemset_id = wanted_id
    )

    SELECT
        instances.instance_id,
        instances.slot_ts,
        instances.lon,
        instances.lat
    FROM cooccur.instances
    INNER JOIN members ON instances.vessel_id = members.item
    GROUP BY instances.instance_id, instances.slot_ts, instances.lon, instances.lat
    HAVING count(*) = (SELECT count(*) FROM members)
    ORDER BY instances.slot_ts, instances.instance_id
