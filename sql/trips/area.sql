-- One row: the number of positions, and the box around them.
SELECT
    count(*) AS positions,
    coalesce(min(lon), 0) AS west,
    coalesce(min(lat), 0) AS south,
    coalesce(max(lon), 0) AS east,
    coalesce(max(lat), 0) AS north
FROM positions
