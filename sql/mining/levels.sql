-- One row a level of the search.
WITH numbers AS (
    SELECT CAST(unnest(range(1, $levels + 1)) AS INTEGER) AS level
)

SELECT
    CAST(level AS BIGINT) AS level,
    CAST(list_extract($candidates, level) AS BIGINT) AS candidates,
    CAST(list_extract($frequent, level) AS BIGINT) AS frequent,
    CAST(list_extract($denominators, level) AS BIGINT) AS denominator
FROM numbers
