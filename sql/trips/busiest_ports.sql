-- A port with many calls, for the printout.
SELECT
    port,
    count(*) AS calls,
    count(DISTINCT vessel_id) AS ships
FROM port_calls
GROUP BY port
ORDER BY calls DESC, port ASC
LIMIT 5
