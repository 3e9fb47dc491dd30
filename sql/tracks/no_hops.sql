-- A position as it was read, for an analysis that needs no implied speed.
SELECT
    ship,
    epoch_s,
    lon,
    lat,
    sog,
    CAST(NULL AS BIGINT) AS hop_s,
    CAST(NULL AS DOUBLE) AS hop_m
FROM raw_positions
