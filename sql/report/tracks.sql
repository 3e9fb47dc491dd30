-- Puts the fixes of the page's ships in order, ready to be simplified.
-- inputs: positions(vessel_id, ts, lon, lat), ships(ship_no, vessel_id)
-- outputs: hours, fixes
-- portable: no

-- step: wanted (view). The fixes of those ships, without the (0, 0) that a receiver sends when it has no fix.
-- Single precision is good to a metre, and halves what has to be sorted.
SELECT
    ships.ship_no,
    CAST(epoch(positions.ts) AS BIGINT) AS epoch_s,
    CAST(positions.lon AS FLOAT) AS lon,
    CAST(positions.lat AS FLOAT) AS lat
FROM {positions}
INNER JOIN {ships} ON positions.vessel_id = ships.vessel_id
WHERE positions.lon != 0 OR positions.lat != 0;

-- step: hours (view). One row: the fixes, and the hours in which a ship was heard, summed over the ships.
SELECT
    count(*) AS fixes,
    count(DISTINCT row(ship_no, epoch_s // 3600)) AS hours
FROM {wanted};

-- step: fixes (view, unless period_s). Every fix, by ship and time.
SELECT * FROM {wanted}
ORDER BY ship_no, epoch_s, lon, lat;

-- step: fixes (view, when period_s). Each ship's first fix in each period, where all would not fit in memory.
SELECT
    ship_no,
    min(epoch_s) AS epoch_s,
    arg_min(lon, row(epoch_s, lon, lat)) AS lon,
    arg_min(lat, row(epoch_s, lon, lat)) AS lat
FROM {wanted}
GROUP BY ship_no, wanted.epoch_s // $period_s
ORDER BY ALL;
