-- A fix, as if every unbroken piece of a track were a trip.
SELECT
    CAST(NULL AS BIGINT) AS trip_id,
    CAST(NULL AS BIGINT) AS third_s,
    *,
    is_break AS is_first
FROM fixes
