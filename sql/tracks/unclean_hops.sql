-- A position as it was read, with the hop from the last second that has a fix, or to the next.
WITH seconds AS (
    SELECT
        ship,
        epoch_s,
        lon,
        lat
    FROM raw_positions
    QUALIFY row_number() OVER (PARTITION BY ship, epoch_s ORDER BY lon, lat) = 1
),

others AS (
    SELECT
        ship,
        epoch_s,
        coalesce(lag(epoch_s) OVER track, lead(epoch_s) OVER track) AS other_epoch_s,
        coalesce(lag(lon) OVER track, lead(lon) OVER track) AS other_lon,
        coalesce(lag(lat) OVER track, lead(lat) OVER track) AS other_lat
    FROM seconds
    WINDOW track AS (PARTITION BY ship ORDER BY epoch_s)
)

SELECT
    fixes.ship,
    fixes.epoch_s,
    fixes.lon,
    fixes.lat,
    fixes.sog,
    fixes.epoch_s - others.other_epoch_s AS hop_s,
    great_circle_m(others.other_lon, others.other_lat, fixes.lon, fixes.lat) AS hop_m
FROM raw_positions AS fixes
INNER JOIN others ON fixes.ship = others.ship AND fixes.epoch_s = others.epoch_s
