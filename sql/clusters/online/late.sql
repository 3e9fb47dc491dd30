-- A row that came too late to be used.
SELECT
    'late' AS reason,
    vessel_id,
    utc_time(epoch_s) AS ts,
    lon,
    lat
FROM arrived
WHERE is_late
