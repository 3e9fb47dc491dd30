-- A ship in a live group, and the step at which its oldest one began.
SELECT
    vessel_id,
    min(start_step) AS start_step
FROM (
    SELECT
        unnest(members) AS vessel_id,
        start_step
    FROM next_live
) AS memberships
GROUP BY vessel_id
