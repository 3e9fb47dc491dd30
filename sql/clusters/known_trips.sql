-- A trip that a member of a group may be on.
SELECT
    trip_id,
    vessel_id,
    start_s,
    end_s,
    class
FROM numbered_trips
