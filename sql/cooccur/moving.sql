-- One row a position that is fast enough, in whole 1e-7 degrees so that cell borders are exact.
SELECT
    ship,
    epoch_s,
    CAST(round(lon * 1e7) AS BIGINT) AS lon_e7,
    CAST(round(lat * 1e7) AS BIGINT) AS lat_e7
FROM positions
WHERE $min_speed_kn = 0 OR speed_kn >= $min_speed_kn
