-- One row a cause and a level of a factor that it feeds. A rule with both would restate the weights.
SELECT
    weights.cause AS item_a,
    levels.item AS item_b
FROM scaled_weights AS weights
INNER JOIN accident_items AS levels ON levels.kind = 'factor' AND weights.factor = levels.attribute
INNER JOIN accident_items AS causes ON causes.kind = 'cause' AND weights.cause = causes.item
