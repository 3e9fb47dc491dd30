-- One row a ship of a mapped set and slot in which the set met, with a margin on each side.
SELECT DISTINCT
    meetings.itemset_id AS map_id,
    members.item AS vessel_id,
    meetings.slot_ts - to_seconds($margin_s) AS start_ts,
    meetings.slot_ts + to_seconds($slot_s + $margin_s) AS end_ts
FROM meetings
INNER JOIN cooccur.itemset_items AS members ON meetings.itemset_id = members.itemset_id
