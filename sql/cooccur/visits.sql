-- One row a ship in an instance, with its first and last fix there.
SELECT
    basket,
    item,
    min(epoch_s) AS first_s,
    max(epoch_s) AS last_s
FROM sightings
GROUP BY basket, item
