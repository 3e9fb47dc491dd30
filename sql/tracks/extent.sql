-- One row: how many places there are, their first and last step, and their middle.
SELECT
    count(*) AS places,
    coalesce(min(step), 0) AS first_step,
    coalesce(max(step), 0) AS last_step,
    coalesce(earth_lon(avg(x), avg(y)), 0) AS lon,
    coalesce(earth_lat(avg(x), avg(y), avg(z)), 0) AS lat
FROM placed
