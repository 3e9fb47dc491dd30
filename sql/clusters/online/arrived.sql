-- A row of new input. It is late if it is too far behind the newest time before it: in a feed, that of the
-- rows before it, and in a file, whose order means nothing, that of the earlier runs.
WITH ordered AS (
    SELECT
        *,
        CASE
            WHEN $is_feed THEN max(epoch_s) OVER (ROWS UNBOUNDED PRECEDING) -- noqa: PRS, CP02
        END AS newest_s
    FROM raw_positions
)

SELECT
    raw_ships.vessel_id,
    ordered.epoch_s,
    ordered.lon,
    ordered.lat,
    ordered.sog,
    ordered.epoch_s < greatest(ordered.newest_s, $newest_s) - $lateness_s AS is_late
FROM ordered
INNER JOIN raw_ships ON ordered.ship = raw_ships.ship
