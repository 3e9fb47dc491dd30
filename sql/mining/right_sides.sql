-- One row an item that may be on the right of a rule.
SELECT
    code,
    $any_target OR list_contains($targets, label) AS is_target
FROM items
WHERE label NOT IN (SELECT left_only_items.item FROM left_only_items)
