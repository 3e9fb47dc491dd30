-- A span of steps that has places, with its last step and their number.
SELECT
    max(step) AS last_step,
    count(*) AS places
FROM placed
WHERE step BETWEEN $first_step AND $last_step
GROUP BY (step - $first_step) // $span_steps
ORDER BY last_step
