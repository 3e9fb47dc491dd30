-- One row: the new input that was accepted, and its first time, and the last that has a witness.
SELECT
    count(*) AS accepted,
    min(epoch_s) AS oldest_s,
    coalesce(max(clock_s), $newest_s) AS newest_s
FROM arrived
WHERE NOT is_late
