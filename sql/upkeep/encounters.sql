-- Joins the stored encounters that start before the cut with those found in the recent fixes.
-- inputs: stored(encounter_id, vessel_a, vessel_b), fresh(encounter_id), vessels(vessel_id, name, ship_type)
-- outputs: encounters
-- portable: no

-- step: encounters. One row per encounter of all time. A ship may have sent its name only since.
SELECT
    stored.* REPLACE (
        a.name AS name_a, b.name AS name_b, a.ship_type AS ship_type_a, b.ship_type AS ship_type_b
    )
FROM {stored}
INNER JOIN {vessels} AS a ON stored.vessel_a = a.vessel_id
INNER JOIN {vessels} AS b ON stored.vessel_b = b.vessel_id
WHERE stored.encounter_id <= $kept
UNION ALL
SELECT * REPLACE (encounter_id - $skipped + $kept AS encounter_id)
FROM {fresh}
WHERE encounter_id > $skipped;
