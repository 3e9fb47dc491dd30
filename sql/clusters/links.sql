-- Two ships, and one bit for each of 63 steps at which they are close. `level` is the place, among the
-- distances of a sweep, of the shortest that links them.
SELECT
    ship_a,
    ship_b,
    level_of_apart_m2 AS level,
    $first_step + (step - $first_step) // 63 * 63 AS block_start,
    bit_or(CAST(1 AS BIGINT) << ((step - $first_step) % 63)) AS bits
FROM close_pairs
GROUP BY ALL
