-- An id in the new input or in the state.
WITH ids AS (
    SELECT vessel_id FROM arrived
    UNION
    SELECT vessel_id FROM clusters_state.waiting
    UNION
    SELECT shared_id AS vessel_id FROM clusters_state.tracks
    UNION
    SELECT vessel_id FROM clusters_state.trail
    WHERE step >= $first_step
)

SELECT
    CAST(row_number() OVER (ORDER BY vessel_id) AS INTEGER) AS ship,
    vessel_id
FROM ids
