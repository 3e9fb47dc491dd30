-- One row a frequent ship in an instance, with its first and last fix there.
SELECT
    basket_items.basket,
    items.code,
    min(basket_items.epoch_s) AS first_s,
    max(basket_items.epoch_s) AS last_s
FROM basket_items
INNER JOIN items ON basket_items.item = items.item
WHERE basket_items.basket IN (SELECT placed.basket FROM placed)
GROUP BY basket_items.basket, items.code
