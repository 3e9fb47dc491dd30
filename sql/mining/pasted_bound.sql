-- One row: the pairs of kept sets that differ in one item.
WITH members AS (
    SELECT
        codes,
        unnest(codes) AS code
    FROM kept_level
),

faces AS (
    SELECT count(*) AS sharers
    FROM members
    GROUP BY list_filter(codes, lambda other: other != code)
)

SELECT CAST(coalesce(sum(sharers * (sharers - 1) // 2), 0) AS BIGINT) FROM faces
