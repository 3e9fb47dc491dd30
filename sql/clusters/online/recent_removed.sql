-- A position that this run's cleaning removed. What shows in the row alone is final at once.
SELECT
    *,
    ts <= utc_time($settled_s) OR reason IN ('position at (0, 0)', 'not a ship') AS is_final
FROM removed_rows
WHERE ts > utc_time($earlier_settled_s)
