-- One row: the first and last time.
SELECT
    coalesce(min(epoch_s), 0) AS first_s,
    coalesce(max(epoch_s), 0) AS last_s
FROM moving
