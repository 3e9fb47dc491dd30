-- A ship at a step, with the millimetres that it has sailed so far. Whole numbers subtract exactly.
WITH hops AS (
    SELECT
        ship_no,
        step,
        CASE
            WHEN lag(step) OVER track = step - 1
                THEN CAST(floor(
                    1000 * sqrt(
                        square(x - lag(x) OVER track) + square(y - lag(y) OVER track)
                        + square(z - lag(z) OVER track)
                    ) + 0.5e0
                ) AS BIGINT)
            ELSE 0
        END AS hop_mm
    FROM placed
    WINDOW track AS (PARTITION BY ship_no ORDER BY step)
)

SELECT
    ship_no,
    step,
    CAST(sum(hop_mm) OVER (PARTITION BY ship_no ORDER BY step ROWS UNBOUNDED PRECEDING) AS BIGINT) AS odometer_mm
FROM hops
