-- Aligned positions belong to no trip.
SELECT
    CAST(0 AS BIGINT) AS trip_id,
    '' AS vessel_id,
    CAST(0 AS BIGINT) AS start_s,
    CAST(0 AS BIGINT) AS end_s,
    '' AS class
WHERE FALSE
