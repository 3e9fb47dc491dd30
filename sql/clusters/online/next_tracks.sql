-- A track's last fix up to the new final step, and its stay so far.
WITH last_fixes AS (
    SELECT
        ship,
        max(fix_no) AS fix_no
    FROM fixes
    WHERE epoch_s <= $settled_s
    GROUP BY ship
)

SELECT
    keys.shared_id,
    keys.track_no,
    keys.vessel_id,
    fixes.epoch_s,
    fixes.lon,
    fixes.lat,
    runs.in_port,
    runs.is_from_port,
    runs.start_s,
    runs.n_positions - (runs.last_fix_no - fixes.fix_no) AS n_positions
FROM last_fixes
INNER JOIN fixes ON last_fixes.ship = fixes.ship AND last_fixes.fix_no = fixes.fix_no
INNER JOIN runs ON fixes.ship = runs.ship AND fixes.fix_no BETWEEN runs.first_fix_no AND runs.last_fix_no
INNER JOIN track_keys AS keys ON fixes.ship = keys.track
