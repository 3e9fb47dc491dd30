-- One row per ship that was in a group with this one: `vessel_id, spells, together_s, first_ts, last_ts`.
-- Groups that overlap in time make one spell, so no second counts twice.
-- Example: FROM group_companions('338302783')
CREATE OR REPLACE MACRO group_companions(ship) AS TABLE
    WITH shared AS (
        SELECT
            groups.start_ts,
            groups.end_ts,
            unnest(groups.members) AS vessel_id
        FROM clusters.groups
        WHERE list_contains(groups.members, cast(ship AS varchar))
    ),

    ordered AS (
        SELECT
            *,
            max(end_ts) OVER (
                PARTITION BY vessel_id
                ORDER BY start_ts, end_ts ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
            ) AS covered_ts
        FROM shared
        WHERE vessel_id <> cast(ship AS varchar)
    )

    SELECT
        vessel_id,
        count(*) FILTER (WHERE covered_ts IS NULL OR start_ts > covered_ts) AS spells,
        cast(sum(greatest(epoch(end_ts) - epoch(greatest(start_ts, covered_ts)), 0)) AS bigint) AS together_s,
        min(start_ts) AS first_ts,
        max(end_ts) AS last_ts
    FROM ordered
    GROUP BY vessel_id
    ORDER BY together_s DESC, vessel_id ASC
