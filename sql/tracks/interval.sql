-- Measures the reporting interval: the usual time between two fixes of a moving ship.
-- inputs: fixes(ship_no, epoch_s, lon, lat)
-- outputs: reporting_interval
-- portable: yes

-- step: lengths. How often each time between fixes occurs, in a sample of the ships.
WITH segments AS (
    SELECT
        epoch_s - lag(epoch_s) OVER track AS segment_s,
        great_circle_m(lag(lon) OVER track, lag(lat) OVER track, lon, lat) AS segment_m
    FROM {fixes}
    WHERE (ship_no - 1) % $one_ship_in = 0
    WINDOW track AS (PARTITION BY ship_no ORDER BY epoch_s, lon, lat)
)

SELECT
    segment_s,
    segment_m > $moving_m_per_s * segment_s AS is_moving,
    count(*) AS segments
FROM segments
WHERE segment_s BETWEEN 1 AND $longest_s
GROUP BY ALL;

-- step: reporting_interval (view). One row: the median, of moving ships if there are any. A satellite hears
-- several fixes in each pass, so intervals that together cover under a tenth of the time do not count.
WITH ranked AS (
    SELECT
        segment_s,
        is_moving,
        sum(segments) OVER shorter / sum(segments) OVER alike AS share_of_segments,
        sum(segments * segment_s) OVER shorter / sum(segments * segment_s) OVER alike AS share_of_time
    FROM {lengths}
    WINDOW alike AS (PARTITION BY is_moving), shorter AS (PARTITION BY is_moving ORDER BY segment_s)
)

SELECT coalesce(min(CASE WHEN is_moving THEN segment_s END), min(segment_s)) AS interval_s
FROM ranked
WHERE share_of_segments >= 0.5 AND share_of_time >= 0.1;
