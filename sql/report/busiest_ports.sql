-- One row a port or anchorage, busiest first.
SELECT
    port,
    count(*) AS calls,
    count(DISTINCT vessel_id) AS ships
FROM trips.port_calls
GROUP BY port
ORDER BY calls DESC, port ASC
