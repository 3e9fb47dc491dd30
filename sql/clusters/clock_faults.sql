-- One row: the first time that is off the clock, whether a ship is given twice at a step, and whether any
-- ship is seen at two steps in a row. One bit a step finds these without sorting.
WITH blocks AS (
    SELECT
        min(CASE WHEN epoch_s % $step_s <> 0 THEN epoch_s END) AS off_clock_s,
        count(*) AS positions,
        bit_or(CAST(1 AS BIGINT) << (floor_div(epoch_s, $step_s) & 31)) AS bits
    FROM positions
    GROUP BY ship, floor_div(epoch_s, $step_s) >> 5
)

SELECT
    utc_time(min(off_clock_s)) AS off_clock_ts,
    bool_or(bit_count(bits) < positions) AS has_repeats,
    bool_or((bits & (bits >> 1)) <> 0) AS has_neighbours
FROM blocks
