-- One row if any position has a speed.
SELECT sog FROM ais_rows
WHERE sog IS NOT NULL
LIMIT 1
