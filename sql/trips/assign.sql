-- Gives each fix its trip, and leaves out the fixes that are on none.
-- inputs: fixes(track_no, fix_no), trips(trip_id, track_no, vessel_id, first_fix_no, last_fix_no, third_s)
-- outputs: trip_blocks, trip_fixes
-- portable: yes

-- step: trip_blocks (view). One row per trip and block of fixes that it has a part of.
SELECT
    trip_id,
    track_no,
    vessel_id,
    first_fix_no,
    last_fix_no,
    third_s,
    unnest(range(first_fix_no // $block_fixes, last_fix_no // $block_fixes + 1)) AS block
FROM {trips};

-- step: trip_fixes (view). Joining on blocks keeps the search for each fix's trip short.
SELECT
    fixes.*,
    blocks.trip_id,
    blocks.vessel_id,
    blocks.first_fix_no,
    blocks.third_s
FROM {fixes}
INNER JOIN {trip_blocks} AS blocks
    ON
        fixes.track_no = blocks.track_no AND fixes.fix_no // $block_fixes = blocks.block
        AND fixes.fix_no BETWEEN blocks.first_fix_no AND blocks.last_fix_no;

-- step: trip_fixes (view, when in_order). The join has lost the order of the fixes.
SELECT * FROM {trip_fixes}
ORDER BY track_no, fix_no;
