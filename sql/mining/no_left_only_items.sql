-- No rows: any item may be on the right of a rule.
SELECT label AS item FROM items
WHERE FALSE
