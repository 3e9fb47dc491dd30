-- A ship at a step, with the millimetres that it sailed since the step before. Whole numbers add up exactly.
SELECT
    ship_no,
    step,
    CASE
        WHEN lag(step) OVER track = step - 1
            THEN
                CAST(floor(1000 * sqrt(
                    square(x - lag(x) OVER track) + square(y - lag(y) OVER track)
                    + square(z - lag(z) OVER track)
                ) + 0.5e0) AS BIGINT)
        ELSE 0
    END AS hop_mm
FROM trail
WINDOW track AS (PARTITION BY ship_no ORDER BY step)
