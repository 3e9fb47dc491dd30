-- One row for each of the sets in hand and each subset of it that has one item less.
WITH members AS (
    SELECT
        codes,
        count,
        unnest(codes) AS code
    FROM in_hand
)

SELECT
    codes,
    count,
    list_filter(codes, lambda other: other != code) AS face
FROM members
