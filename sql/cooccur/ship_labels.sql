-- One row a ship, with its id as text.
SELECT
    ship AS item,
    vessel_id AS label
FROM ships
