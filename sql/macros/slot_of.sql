-- The start of the time slot that holds a time. Slots count from the Unix epoch, as in `cooccur`.
-- Example: SELECT slot_of(TIMESTAMP '2020-12-03 14:40:00', slot := INTERVAL 15 MINUTE)
CREATE OR REPLACE MACRO slot_of(ts, slot := INTERVAL 1 HOUR) AS
time_bucket(cast(slot AS interval), cast(ts AS timestamp), timestamp '1970-01-01')
