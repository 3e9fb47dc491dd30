-- A fix of a trip, in time order. The steps made from these then lie together by time, and a shard reads only
-- its own. There may be ten times as many steps as fixes, so this is the cheaper sort.
SELECT
    trip_id,
    third_s,
    ship,
    epoch_s,
    hop_s,
    lon,
    lat,
    last_lon,
    last_lat,
    is_first
FROM trip_fixes
ORDER BY epoch_s
