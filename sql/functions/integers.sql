-- Times and keys as integers, which mean the same on DuckDB and Spark.
-- The linter takes the parameters of a macro for the names of types.
-- noqa: disable=CP05

-- Seconds since 1970, as a TIMESTAMP in UTC.
CREATE MACRO utc_time(seconds) AS make_timestamp(CAST(seconds AS BIGINT) * 1000000);

-- Whole division that rounds down on every engine, also below zero.
CREATE MACRO floor_div(dividend, divisor) AS CAST(floor(dividend / divisor) AS BIGINT);

-- A track's number and a tick as one key, which joins faster than two.
CREATE MACRO point_key(track_number, tick_number) AS
CAST(track_number AS BIGINT) * 549755813888 + tick_number;

-- A row number and a squared chord as one integer that sorts by millimetres and then by the number.
CREATE MACRO ranking_key(number, squared_m2) AS
number + 16777216 * CAST(floor(1000 * sqrt(squared_m2)) AS BIGINT);

CREATE MACRO ranked_no(packed) AS CAST(packed & 16777215 AS INTEGER);

CREATE MACRO ranked_chord_m(packed) AS (packed >> 24) / 1e3;

-- A short name for a result, made from text that describes it, so that it stays the same when data is added.
CREATE MACRO content_key(description) AS substring(md5(description), 1, 16);
