-- One row a candidate: the union of any two kept sets that differ in one item.
WITH members AS (
    SELECT
        codes,
        unnest(codes) AS code
    FROM kept_level
),

faces AS (
    SELECT
        codes,
        code,
        list_filter(codes, lambda other: other != code) AS face
    FROM members
),

unions AS (
    SELECT DISTINCT list_sort(list_append(a.codes, b.code)) AS codes
    FROM faces AS a
    INNER JOIN faces AS b ON a.face = b.face AND a.code < b.code
),

allowed AS (
    SELECT unions.codes
    FROM unions
    ANTI JOIN excluded
        ON list_contains(unions.codes, excluded.low_code) AND list_contains(unions.codes, excluded.high_code)
)

SELECT
    row_number() OVER (ORDER BY codes) AS node,
    codes
FROM allowed
