-- One row: where the cleaned positions went.
SELECT
    count(class) AS trips,
    count(DISTINCT CASE WHEN class IS NOT NULL THEN ship END) AS ships,
    count(port) AS port_calls,
    coalesce(sum(CASE WHEN class IS NOT NULL THEN n_positions END), 0) AS in_trips,
    coalesce(sum(CASE WHEN in_port THEN n_positions END), 0) AS in_ports,
    coalesce(sum(CASE WHEN class IS NULL AND NOT in_port THEN n_positions END), 0) AS in_short_runs
FROM runs
