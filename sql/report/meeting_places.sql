-- One row for each of the busiest cells of a mapped set.
SELECT
    itemset_id,
    lon,
    lat,
    count(*) AS meetings,
    count(*) OVER (PARTITION BY itemset_id) AS cells,
    min(slot_ts) AS first_ts
FROM meetings
GROUP BY itemset_id, lon, lat
QUALIFY row_number() OVER (PARTITION BY itemset_id ORDER BY count(*) DESC, lon ASC, lat ASC) <= $most
ORDER BY itemset_id, lon, lat
