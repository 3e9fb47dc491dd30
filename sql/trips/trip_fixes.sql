-- A fix of a trip. Joining on blocks of fixes keeps the search for each fix's trip short.
WITH blocks AS (
    SELECT
        trip_id,
        ship,
        first_fix_no,
        last_fix_no,
        third_s,
        unnest(range(first_fix_no // 128, last_fix_no // 128 + 1)) AS block
    FROM numbered_trips
)

SELECT
    blocks.trip_id,
    blocks.third_s,
    fixes.*,
    fixes.fix_no = blocks.first_fix_no AS is_first
FROM fixes
INNER JOIN blocks
    ON
        fixes.ship = blocks.ship AND fixes.fix_no // 128 = blocks.block
        AND fixes.fix_no BETWEEN blocks.first_fix_no AND blocks.last_fix_no
