-- A row that is new, or that an earlier run left waiting. Aligned input may have no repeats, so there a row
-- that is only being sent again counts once.
WITH fixes AS (
    SELECT * FROM clusters_state.waiting
    UNION ALL
    SELECT
        vessel_id,
        epoch_s,
        lon,
        lat,
        sog
    FROM arrived
    ANTI JOIN clusters_state.waiting AS waiting
        ON
            $is_aligned AND arrived.vessel_id = waiting.vessel_id AND arrived.epoch_s = waiting.epoch_s
            AND arrived.lon = waiting.lon AND arrived.lat = waiting.lat
    WHERE NOT is_late
)

SELECT
    raw_ships.ship,
    fixes.epoch_s,
    fixes.lon,
    fixes.lat,
    fixes.sog
FROM fixes
INNER JOIN raw_ships ON fixes.vessel_id = raw_ships.vessel_id
