-- One row: the new input that was accepted, and its first and last time.
SELECT
    count(*) AS accepted,
    min(epoch_s) AS oldest_s,
    max(epoch_s) AS newest_s
FROM arrived
WHERE NOT is_late
