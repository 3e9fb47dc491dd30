-- One row a ship of a mapped encounter, with a margin on each side to show how it came and went.
SELECT
    encounter_id AS map_id,
    unnest([vessel_a, vessel_b]) AS vessel_id,
    start_ts - to_seconds($margin_s) AS start_ts,
    end_ts + to_seconds($margin_s) AS end_ts
FROM encounters.encounters
WHERE list_contains($ids, encounter_id)
