-- A group with its id. Two groups of one kind and span differ in their members.
SELECT
    row_number() OVER (ORDER BY start_step, end_step, kind, members) AS group_id,
    *
FROM measured
