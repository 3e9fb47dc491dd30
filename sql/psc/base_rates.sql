-- One row an item that can be suggested, with the share of the inspections learnt from that have it.
SELECT
    item,
    count(*) / $inspections AS base_rate
FROM level_items
WHERE inspection_id IN (SELECT l.inspection_id FROM learnt_from AS l)
GROUP BY item
