-- One row an item of an accident, for the rule engine. A severity is only ever a right side.
SELECT
    basket,
    item
FROM held_items
WHERE item IN (
    SELECT accident_items.item FROM accident_items
    WHERE accident_items.kind <> 'severity' OR list_contains($targets, accident_items.item)
)
