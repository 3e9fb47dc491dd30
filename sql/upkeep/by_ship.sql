-- Joins stored trips, stops or calls with those found in the recent fixes, at each ship's own cut.
-- inputs: stored(row_id, vessel_id, start_ts, end_ts), fresh(row_id, vessel_id, start_ts, end_ts),
--     cuts(vessel_id, settled_ts, cut_ts)
-- outputs: merged, doubtful
-- portable: no

-- step: merged. One row per result, with its new number in order of time, and its number where it came from.
WITH both_sides AS (
    SELECT
        stored.*,
        FALSE AS is_fresh
    FROM {stored}
    ANTI JOIN {cuts} ON stored.vessel_id = cuts.vessel_id AND stored.start_ts >= cuts.cut_ts
    UNION ALL
    SELECT
        fresh.*,
        TRUE AS is_fresh
    FROM {fresh}
    SEMI JOIN {cuts} ON fresh.vessel_id = cuts.vessel_id AND fresh.start_ts >= cuts.cut_ts
)

SELECT
    *,
    row_number() OVER (ORDER BY start_ts, vessel_id, row_id) AS new_id
FROM both_sides
ORDER BY new_id;

-- step: doubtful (view). One row per ship whose two sides do not fit together: a new result crosses the cut,
-- or the recent fixes do not give the settled results again.
WITH stored_overlap AS (
    SELECT stored.* EXCLUDE (row_id)
    FROM {stored}
    INNER JOIN {cuts} ON stored.vessel_id = cuts.vessel_id
    WHERE stored.start_ts >= cuts.cut_ts AND stored.end_ts < cuts.settled_ts
),

fresh_overlap AS (
    SELECT fresh.* EXCLUDE (row_id)
    FROM {fresh}
    INNER JOIN {cuts} ON fresh.vessel_id = cuts.vessel_id
    WHERE (fresh.start_ts >= cuts.cut_ts) = (fresh.end_ts < cuts.settled_ts)
)

SELECT DISTINCT vessel_id
FROM (
    (
        SELECT * FROM stored_overlap
        EXCEPT
        SELECT * FROM fresh_overlap
    )
    UNION ALL
    (
        SELECT * FROM fresh_overlap
        EXCEPT
        SELECT * FROM stored_overlap
    )
) AS differences;
