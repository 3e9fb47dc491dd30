-- A fix that cleaning keeps, with its hop.
WITH replaced AS (
    SELECT
        ship,
        second_no
    FROM doubtful_seconds
    WHERE NOT is_context
)

SELECT
    ship,
    epoch_s,
    lon,
    lat,
    sog,
    hop_s,
    hop_m
FROM hops
ANTI JOIN shared_ships ON hops.ship = shared_ships.ship
ANTI JOIN replaced ON hops.ship = replaced.ship AND hops.second_no = replaced.second_no
WHERE hop_s > 0
UNION ALL
SELECT * FROM relinked
