-- A distinct fix near a suspect one, numbered along its track. It is an arrival if the fix before cannot
-- reach it; a second is added to every interval, since times are rounded.
WITH distinct_fixes AS (
    SELECT
        hops.ship,
        hops.second_no,
        hops.epoch_s,
        hops.lon,
        hops.lat,
        seconds.is_context,
        min(hops.sog) AS sog,
        count(*) AS copies,
        earth_x(hops.lon, hops.lat) AS x,
        earth_y(hops.lon, hops.lat) AS y,
        earth_z(hops.lat) AS z
    FROM hops
    INNER JOIN doubtful_seconds AS seconds ON hops.ship = seconds.ship AND hops.second_no = seconds.second_no
    GROUP BY hops.ship, hops.second_no, hops.epoch_s, hops.lon, hops.lat, seconds.is_context
),

linked AS (
    SELECT
        *,
        row_number() OVER track AS fix_no,
        CASE
            WHEN second_no - lag(second_no) OVER track <= 1 THEN epoch_s - lag(epoch_s) OVER track
        END AS in_s,
        CASE
            WHEN lead(second_no) OVER track - second_no <= 1 THEN lead(epoch_s) OVER track - epoch_s
        END AS out_s,
        lag(lon) OVER track AS last_lon,
        lag(lat) OVER track AS last_lat,
        lead(lon) OVER track AS next_lon,
        lead(lat) OVER track AS next_lat
    FROM distinct_fixes
    WINDOW track AS (PARTITION BY ship ORDER BY epoch_s, lon, lat)
),

measured AS (
    SELECT
        *,
        great_circle_m(last_lon, last_lat, lon, lat) AS in_m,
        great_circle_m(lon, lat, next_lon, next_lat) AS out_m
    FROM linked
)

SELECT
    ship,
    fix_no,
    second_no,
    epoch_s,
    lon,
    lat,
    sog,
    x,
    y,
    z,
    copies,
    is_context,
    coalesce(in_m > $max_m_per_s * (in_s + 1), FALSE) AS is_arrival,
    -- Out and back at a possible speed, but faster than any ship can turn.
    coalesce(
        in_s BETWEEN 1 AND $kink_s AND out_s BETWEEN 1 AND least($kink_s, $look_ahead_s)
        AND in_m <= $max_m_per_s * (in_s + 1) AND out_m <= $max_m_per_s * (out_s + 1)
        AND least(in_m, out_m) > greatest($noise_m, great_circle_m(last_lon, last_lat, next_lon, next_lat))
        AND in_m / in_s + out_m / out_s > $max_m_per_s2 * (in_s + out_s) / 2,
        FALSE
    ) AS is_kink
FROM measured
