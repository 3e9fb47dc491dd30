-- One row a ship id that has a name. An id that passed to another hull has both.
SELECT
    vessel_id,
    string_agg(DISTINCT name, ' / ' ORDER BY name) AS name
FROM listed_vessels
WHERE name != ''
GROUP BY vessel_id
