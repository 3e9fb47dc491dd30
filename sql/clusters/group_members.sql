-- A ship in a group, with the trip that it was on when the group formed.
WITH members AS (
    SELECT
        group_id,
        start_step * $step_s AS start_s,
        unnest(members) AS vessel_id
    FROM numbered_groups
)

SELECT
    members.group_id,
    members.vessel_id,
    trips.trip_id,
    trips.class AS trip_class
FROM members
LEFT JOIN known_trips AS trips
    ON members.vessel_id = trips.vessel_id AND members.start_s BETWEEN trips.start_s AND trips.end_s
ORDER BY members.group_id, members.vessel_id
