-- A ship at a step, from the start of its first group to the end of its last.
WITH spans AS (
    SELECT
        ship_no,
        min(start_step) AS start_step,
        max(end_step) AS end_step
    FROM (
        SELECT
            start_step,
            end_step,
            unnest(members) AS ship_no
        FROM found
    ) AS members
    GROUP BY ship_no
)

SELECT history.*
FROM history
INNER JOIN spans
    ON history.ship_no = spans.ship_no AND history.step BETWEEN spans.start_step AND spans.end_step
