-- A trip of this run. It is over for good once its track has a later fix that is final.
SELECT
    trips.vessel_id,
    trips.start_s,
    trips.end_s,
    trips.class,
    coalesce(following.epoch_s <= $settled_s, FALSE) AS is_final
FROM numbered_trips AS trips
LEFT JOIN fixes AS following ON trips.ship = following.ship AND trips.last_fix_no + 1 = following.fix_no
