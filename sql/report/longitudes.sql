-- One row a whole degree of longitude that has more than the least share of the positions.
SELECT round(lon) AS degree
FROM stored_positions
GROUP BY round(lon)
HAVING count(*) > $least
