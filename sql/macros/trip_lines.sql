-- A row of `trips.trips`, with its track as `geometry`.
-- Example: FROM trip_lines WHERE class = 'C1'
CREATE OR REPLACE VIEW trip_lines AS
WITH steps AS (
    SELECT
        positions.trip_id,
        positions.ts,
        _wkt_step(
            lag(positions.lon) OVER in_time, lag(positions.lat) OVER in_time, positions.lon, positions.lat
        ) AS step
    FROM trips.positions
    WINDOW in_time AS (PARTITION BY positions.trip_id ORDER BY positions.ts)
),

paths AS (
    SELECT
        trip_id,
        _wkt_line(step, ts) AS geometry
    FROM steps
    GROUP BY trip_id
)

SELECT
    trips.*,  -- noqa: AM04
    paths.geometry
FROM trips.trips
INNER JOIN paths ON trips.trip_id = paths.trip_id
ORDER BY trips.trip_id
