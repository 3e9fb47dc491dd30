-- A position after the last final step, or its track's last one before.
SELECT
    ship,
    epoch_s,
    lon,
    lat
FROM kept_hops
WHERE epoch_s > $settled_s
UNION ALL
SELECT
    ship,
    epoch_s,
    lon,
    lat
FROM earlier_runs
