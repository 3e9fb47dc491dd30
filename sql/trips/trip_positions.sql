-- A cleaned position that is part of a trip.
SELECT
    fixes.trip_id,
    trips.vessel_id,
    utc_time(fixes.epoch_s) AS ts,
    fixes.lon,
    fixes.lat
FROM trip_fixes AS fixes
INNER JOIN numbered_trips AS trips ON fixes.trip_id = trips.trip_id
ORDER BY fixes.trip_id, fixes.fix_no
