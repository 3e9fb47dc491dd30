-- One row: whether all ids have nine digits, and whether longitude and latitude look swapped.
-- South of 71 S, the first 90 degrees east are the Antarctic ice sheet; swapped, they are North America.
WITH counts AS (
    SELECT
        bool_and(regexp_full_match(ship, '\d{9}')) AS are_nine_digits,
        count(*) AS n_rows,
        count(*) FILTER (WHERE abs(lat) > 90 AND abs(lat) <= 180 AND lat != 91) AS past_a_pole,
        count(*) FILTER (WHERE lat BETWEEN -90 AND -71 AND lon > 0) AS on_the_ice,
        count(*) FILTER (WHERE abs(lon) > 90 AND abs(lon) <= 180) AS no_latitudes
    FROM first_rows
)

SELECT
    are_nine_digits,
    n_rows >= 10 AND no_latitudes = 0 AND past_a_pole + on_the_ice > n_rows / 5 AS looks_swapped
FROM counts
