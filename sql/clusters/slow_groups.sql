-- One row: how many groups were too slow, and the speed of the fastest of them.
SELECT
    count(*) AS slow,
    max(coalesce(mean_speed_kn, 0)) AS fastest_kn
FROM travelled
WHERE coalesce(mean_speed_kn, 0) < $min_speed_kn
