-- A sound position, with its time in whole seconds since 1970.
SELECT
    ship,
    CAST(floor(epoch(ts)) AS BIGINT) AS epoch_s,
    lon,
    lat,
    sog,
    cog
FROM ais_positions
