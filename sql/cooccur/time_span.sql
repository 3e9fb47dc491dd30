-- One row: the first and last time.
SELECT
    coalesce(min(epoch_s), 0),
    coalesce(max(epoch_s), 0)
FROM moving
