-- Joins stored groups or encounters with those found in the recent fixes, at one time for all ships.
-- Both are numbered in order of their start, so the new ones go on from the last stored number.
-- inputs: stored(start_ts, end_ts), fresh(start_ts)
-- outputs: unsettled, numbers
-- portable: no

-- step: unsettled (view). One row: the start of the first stored result that may still change.
SELECT min(start_ts) AS start_ts
FROM {stored}
WHERE end_ts >= $settled_ts;

-- step: numbers (view). One row: how many results begin before the cut on each side.
SELECT
    (SELECT count(*) FROM {stored} WHERE start_ts < $cut_ts) AS kept,
    (SELECT count(*) FROM {fresh} WHERE start_ts < $cut_ts) AS skipped;
