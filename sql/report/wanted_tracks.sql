-- One row a ship, span of time and day in it that a map shows. The day keeps the join to positions small.
SELECT
    *,
    CAST(
        unnest(generate_series(date_trunc('day', start_ts), date_trunc('day', end_ts), INTERVAL 1 DAY)) AS DATE
    ) AS day
FROM wanted_spans
