-- A fix whose neighbours may have changed, with the hop from the one now before it, or to the one after.
WITH linked AS (
    SELECT
        keys.track AS ship,
        fixes.epoch_s,
        fixes.lon,
        fixes.lat,
        fixes.sog,
        fixes.is_context,
        coalesce(lag(fixes.epoch_s) OVER by_time, lead(fixes.epoch_s) OVER by_time) AS other_epoch_s,
        coalesce(lag(fixes.lon) OVER by_time, lead(fixes.lon) OVER by_time) AS other_lon,
        coalesce(lag(fixes.lat) OVER by_time, lead(fixes.lat) OVER by_time) AS other_lat
    FROM ranked_fixes AS fixes
    INNER JOIN track_keys AS keys ON fixes.ship = keys.ship AND fixes.track_no = keys.track_no
    WHERE fixes.rank_in_second = 1
    WINDOW by_time AS (PARTITION BY keys.track ORDER BY fixes.epoch_s)
)

SELECT
    ship,
    epoch_s,
    lon,
    lat,
    sog,
    epoch_s - other_epoch_s AS hop_s,
    great_circle_m(other_lon, other_lat, lon, lat) AS hop_m
FROM linked
WHERE NOT is_context
