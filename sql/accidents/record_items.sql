-- One row an item of a mined accident. Every count of a rule can be checked here.
SELECT
    accident_id,
    item
FROM held_items
ORDER BY accident_id, item
