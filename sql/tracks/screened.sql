-- A position, with the reason to reject it if one shows in the row alone.
-- ITU-R M.585 gives these MMSI ranges to coast stations, aircraft, distress beacons and aids to navigation.
SELECT
    ship,
    epoch_s,
    lon,
    lat,
    sog,
    CASE
        WHEN lon = 0 AND lat = 0 THEN 'position at (0, 0)'
        WHEN
            $ids_are_mmsi AND (
                try_cast(ship AS BIGINT) BETWEEN 2000000 AND 7999999
                OR try_cast(ship AS BIGINT) BETWEEN 111200000 AND 111799999
                OR try_cast(ship AS BIGINT) BETWEEN 970000000 AND 974999999
                OR try_cast(ship AS BIGINT) BETWEEN 990000000 AND 999999998
            ) THEN 'not a ship'
    END AS reason
FROM raw_positions
