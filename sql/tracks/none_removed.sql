-- Without cleaning, no position is removed.
SELECT
    '' AS reason,
    '' AS vessel_id,
    utc_time(0) AS ts,
    0e0 AS lon,
    0e0 AS lat
WHERE FALSE
