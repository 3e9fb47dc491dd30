-- Sums up the trips and port calls that a run keeps.
-- inputs: trips(vessel_id, class, origin, destination, origin_port_id, destination_port_id, start_ts, end_ts,
--     n_positions, distance_m), port_calls(vessel_id, port_id, port, country, duration_s), stops
-- outputs: classes, flows, totals, busiest_ports, busiest_flows
-- portable: no

-- step: classes. One row per class of trips, as in Table 1 of the EvolvingClusters paper.
SELECT
    class,
    CASE class
        WHEN 'C1' THEN 'port to port' WHEN 'C2' THEN 'port to sea' WHEN 'C3' THEN 'sea to port'
        ELSE 'sea to sea'
    END AS meaning,
    count(*) AS trips,
    count(*) / sum(count(*)) OVER () AS share,
    count(DISTINCT vessel_id) AS ships,
    CAST(sum(n_positions) AS BIGINT) AS n_positions,
    round(median(distance_m)) AS median_distance_m
FROM {trips}
GROUP BY class
ORDER BY class;

-- step: flows. One row per origin and different destination.
SELECT
    origin_port_id,
    origin,
    destination_port_id,
    destination,
    count(*) AS trips,
    count(DISTINCT vessel_id) AS ships,
    median(epoch(end_ts) - epoch(start_ts)) AS median_duration_s,
    round(median(distance_m)) AS median_distance_m
FROM {trips}
WHERE origin_port_id <> destination_port_id
GROUP BY ALL
ORDER BY count(*) DESC, origin_port_id ASC, destination_port_id ASC;

-- step: totals (view). One row.
SELECT
    count(*) AS kept_trips,
    count(DISTINCT vessel_id) AS kept_ships,
    (SELECT count(*) FROM {port_calls}) AS kept_calls,
    (SELECT count(*) FROM {stops}) AS kept_stops
FROM {trips};

-- step: busiest_ports (view). For the printout.
SELECT
    port,
    country,
    count(*) AS calls,
    count(DISTINCT vessel_id) AS ships,
    median(duration_s) AS median_stay_s
FROM {port_calls}
GROUP BY port_id, port, country
ORDER BY calls DESC, port_id ASC
LIMIT 5;

-- step: busiest_flows (view). For the printout.
SELECT
    origin,
    destination,
    trips,
    ships,
    median_duration_s
FROM {flows}
ORDER BY trips DESC, origin_port_id ASC, destination_port_id ASC
LIMIT 5;
