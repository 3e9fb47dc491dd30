-- One row: whether all ids have nine digits, and whether longitude and latitude look swapped.
-- South of 71 S, the first 160 degrees east are the Antarctic ice sheet; swapped, they are North America.
SELECT
    bool_and(regexp_full_match(ship, '\d{9}')) AS are_nine_digits,
    avg(CAST(
        abs(lon) <= 90 AND (abs(lat) > 90 AND abs(lat) <= 180 AND lat != 91 OR lat BETWEEN -90 AND -71 AND lon > 0)
        AS INTEGER
    )) > 0.2 AND count(*) FILTER (WHERE abs(lon) > 90 AND abs(lon) <= 180) = 0 AND count(*) >= 10 AS looks_swapped
FROM first_rows
