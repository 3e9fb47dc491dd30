-- A group that the last run left alive, with this run's numbers for its ships.
WITH numbers AS (
    SELECT map(list(vessel_id), list(ship_no)) AS of_id FROM ship_numbers
)

SELECT
    live.kind,
    list_transform(live.members, lambda vessel_id: numbers.of_id[vessel_id]) AS members,
    live.start_step,
    CAST($settled_step AS BIGINT) AS end_step,
    live.is_announced
FROM clusters_state.live AS live
CROSS JOIN numbers
