-- Picks the rejects or cleaned fixes that take the place of the stored ones from each ship's cut on.
-- inputs: stored(vessel_id), fresh(vessel_id, ts), cuts(vessel_id, cut_ts)
-- outputs: recent, recent_rejects
-- portable: no

-- step: recent. One row per fix from its ship's cut on.
SELECT fresh.*
FROM {fresh}
SEMI JOIN {cuts} ON fresh.vessel_id = cuts.vessel_id AND fresh.ts >= cuts.cut_ts
ORDER BY fresh.vessel_id, fresh.ts;

-- step: recent_rejects. The same, with the new rows of stations that are not ships, which name no ship.
SELECT * FROM {recent}
UNION ALL
(
    SELECT * FROM {fresh}
    WHERE vessel_id IS NULL
    EXCEPT ALL
    SELECT * FROM {stored}
    WHERE vessel_id IS NULL
);
