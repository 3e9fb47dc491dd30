-- The rows of `clusters.groups` that are under way at a UTC time, both ends included.
-- Example: FROM groups_at('2020-12-03 22:00')
CREATE OR REPLACE MACRO groups_at(moment) AS TABLE
    SELECT groups.*  -- noqa: AM04
    FROM clusters.groups
    WHERE CAST(moment AS timestamp) BETWEEN groups.start_ts AND groups.end_ts
    ORDER BY group_id
