-- No anchorage at all.
SELECT
    '' AS port,
    0e0 AS lon,
    0e0 AS lat,
    CAST(0 AS BIGINT) AS ships
WHERE FALSE
