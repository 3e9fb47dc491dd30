-- A position that cleaning removes.
SELECT
    reason,
    ship,
    epoch_s,
    lon,
    lat
FROM screened
WHERE reason IS NOT NULL
UNION ALL
SELECT
    'repeated ship and time' AS reason,
    ship,
    epoch_s,
    lon,
    lat
FROM hops
ANTI JOIN doubtful_seconds AS seconds ON hops.ship = seconds.ship AND hops.second_no = seconds.second_no
WHERE hop_s = 0
UNION ALL
SELECT
    CASE WHEN copy_no = 1 THEN reason ELSE 'repeated ship and time' END AS reason,
    ship,
    epoch_s,
    lon,
    lat
FROM (
    SELECT
        *,
        unnest(range(1, copies + 1)) AS copy_no
    FROM verdicts
    WHERE reason IS NOT NULL OR copies > 1
) AS every_copy
WHERE reason IS NOT NULL OR copy_no > 1
UNION ALL
SELECT
    'repeated ship and time' AS reason,
    ship,
    epoch_s,
    lon,
    lat
FROM ranked_fixes
WHERE rank_in_second > 1
