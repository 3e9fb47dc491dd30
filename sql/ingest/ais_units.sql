-- Looks for signs that whole-numbered speeds and courses are tenths, which is how AIS sends them.
-- inputs: fixes(ship, ts, lon, lat, sog, cog), parsed(_file_no, sog)
-- outputs: by_file, of_files, speeds, large_course, courses
-- portable: no

-- step: by_file (view). One row per file in which a ship moves.
SELECT
    _file_no,
    bool_and(sog % 1 = 0) AS are_whole
FROM {parsed}
WHERE sog > 0 AND isfinite(sog)
GROUP BY _file_no
ORDER BY _file_no;

-- step: of_files (view). The rows of some files, or of all the others.
SELECT * FROM {parsed}
WHERE list_contains($file_nos, _file_no) = $is_listed;

-- step: segments (view). One row per fix of a sample of the ships, with the speed that the positions imply.
WITH sampled AS (
    SELECT
        ship,
        epoch(ts) AS epoch_s,
        lon,
        lat,
        sog
    FROM {fixes}
    WHERE
        lon BETWEEN -180 AND 180 AND lat BETWEEN -90 AND 90 AND sog BETWEEN 0 AND 1022
        -- Whole hours of a ship are sampled, so that a few ships with long tracks are still among them.
        AND hash(ship, floor(epoch(ts) / 21600)) % $every = 0
)

SELECT
    sog,
    (sog + lag(sog) OVER track) / 2 AS reported,
    epoch_s - lag(epoch_s) OVER track AS segment_s,
    great_circle_m(lon, lat, lag(lon) OVER track, lag(lat) OVER track) AS segment_m,
    least(sog, lag(sog) OVER track) > 0 AS is_moving
FROM sampled
WINDOW track AS (PARTITION BY ship ORDER BY epoch_s, lon, lat, sog);

-- step: speeds (view). One row: whether any speed has decimals, how many times the implied speed the reported
-- one is, and whether most moving ships would make over 60 knots. A ship that turns covers less ground than
-- its speed says, so the lower quartile of the ratios is the one nearest to the truth.
SELECT
    bool_or(sog % 1 > 0) AS has_decimals,
    quantile_cont(reported / (segment_m / 1852 / (segment_s / 3600)), 0.25)
    FILTER (WHERE is_moving AND segment_s BETWEEN 1 AND 21600 AND segment_m > greatest(25, segment_s / 4))
        AS ratio,
    median(sog) FILTER (WHERE sog > 10 AND sog NOT IN (63, 102)) > 60 AS is_too_fast
FROM {segments};

-- step: large_course (view). A course that cannot be degrees, if there is one. A file's statistics often
-- tell.
SELECT cog FROM {fixes}
WHERE cog > 360 AND cog != 511
LIMIT 1;  -- noqa: AM09

-- step: courses (view). One row: whether all courses are whole, and many lie between 361 and 3,599.
-- 511 is the code for an unknown heading, which some providers use for a course too.
SELECT
    bool_and(cog % 1 = 0) FILTER (WHERE isfinite(cog))
    AND count(*) FILTER (WHERE cog BETWEEN 361 AND 3599 AND cog NOT IN (409, 511))
    > 0.2 * count(*) FILTER (WHERE cog BETWEEN 1 AND 3599) AS are_tenths
FROM {fixes};
