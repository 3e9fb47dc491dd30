-- One row: a map from a ship's id to its name, where known, for the printout.
SELECT map(list(vessel_id), list(name)) AS by_id
FROM named_ships
WHERE name IS NOT NULL
