-- Every trip so far, with the id that a batch run would give it.
WITH every_trip AS (
    SELECT * FROM clusters_state.trips
    UNION ALL
    SELECT
        vessel_id,
        start_s,
        end_s,
        class
    FROM recent_trips
    WHERE NOT is_final
)

SELECT
    row_number() OVER (ORDER BY start_s, vessel_id, end_s) AS trip_id,
    *
FROM every_trip
