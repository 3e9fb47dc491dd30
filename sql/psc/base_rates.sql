-- One row an item that can be suggested, with the share of the inspections learnt from that have it.
SELECT
    item,
    count(*) / $inspections AS base_rate
FROM level_items
SEMI JOIN learnt_from USING (inspection_id)
GROUP BY item
