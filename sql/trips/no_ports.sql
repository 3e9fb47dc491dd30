-- No port at all.
SELECT
    '' AS port,
    '' AS country,
    0e0 AS lon,
    0e0 AS lat
WHERE FALSE
