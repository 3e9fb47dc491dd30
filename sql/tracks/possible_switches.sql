-- A fix at which a shared id may pass from one ship to another, with the fix before it.
SELECT
    ship,
    fix_no,
    is_other_ship,
    known_track_no,
    epoch_s,
    lon,
    lat,
    last_epoch_s,
    last_lon,
    last_lat
FROM shared_fixes
WHERE may_switch
ORDER BY ship, fix_no
