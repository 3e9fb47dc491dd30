-- One row an attribute value of an inspection, as the rule engine takes it.
SELECT
    v.inspection_id AS basket,
    l.item
FROM attribute_values AS v
INNER JOIN attribute_labels AS l ON v.label = l.label
