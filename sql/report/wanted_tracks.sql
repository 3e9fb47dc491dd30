-- One row a ship, span of time and day in it that a map shows. The day keeps the join to positions small.
SELECT
    map_id,
    vessel_id,
    start_ts,
    end_ts,
    unnest(generate_series(date_trunc('day', start_ts), end_ts, INTERVAL 1 DAY)) AS day
FROM wanted_spans
