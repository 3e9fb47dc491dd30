-- Leaves out fishing gear. For --aligned, takes fixes as ticks, and checks that they are on the clock.
-- inputs: all_ticks(track_no), fixes(track_no, epoch_s, lon, lat), vessels(track_no, vessel_id, station)
-- outputs: gear, ship_ticks, ticks, faults, first_repeat, time_gaps
-- portable: yes

-- step: gear. One row per track of a buoy on fishing gear.
SELECT track_no FROM {vessels}
WHERE station = 'gear';

-- step: ship_ticks (view). The ticks of all other tracks.
SELECT all_ticks.* FROM {all_ticks}
ANTI JOIN {gear} ON all_ticks.track_no = gear.track_no;

-- step: ticks (view). One row per fix.
SELECT
    track_no,
    floor_div(epoch_s, $step_s) AS tick,
    lon,
    lat
FROM {fixes};

-- step: faults (view). One row: the first time that is off the clock, whether a ship is given twice at a
-- tick, and whether any ship is seen at two ticks in a row. A bitmap of each ship's ticks finds these without
-- sorting.
WITH blocks AS (
    SELECT
        min(CASE WHEN epoch_s % $step_s <> 0 THEN epoch_s END) AS off_clock_s,
        count(*) AS n_fixes,
        bit_or(CAST(1 AS BIGINT) << (floor_div(epoch_s, $step_s) & 31)) AS bits
    FROM {fixes}
    GROUP BY track_no, floor_div(epoch_s, $step_s) >> 5
)

SELECT
    utc_time(min(off_clock_s)) AS off_clock_ts,
    bool_or(bit_count(bits) < n_fixes) AS has_repeats,
    bool_or((bits & (bits >> 1)) <> 0) AS has_consecutive_ticks
FROM blocks;

-- step: first_repeat (view). One row: the first ship and time that is given more than once.
SELECT
    vessels.vessel_id,
    utc_time(fixes.epoch_s) AS ts
FROM {fixes}
INNER JOIN {vessels} ON fixes.track_no = vessels.track_no
GROUP BY vessels.vessel_id, fixes.epoch_s
HAVING count(*) > 1
ORDER BY fixes.epoch_s, vessels.vessel_id
LIMIT 1;

-- step: time_gaps (view). One row per length of time between one distinct time and the next.
WITH gaps AS (
    SELECT
        epoch_s,
        epoch_s - lag(epoch_s) OVER (ORDER BY epoch_s) AS gap_s
    FROM (SELECT DISTINCT epoch_s FROM {fixes}) AS times
)

SELECT
    gap_s,
    count(*) AS occurrences
FROM gaps
WHERE gap_s IS NOT NULL
GROUP BY gap_s;
