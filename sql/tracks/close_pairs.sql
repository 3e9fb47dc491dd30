-- Two ships that are close at a step. The grid lies on a plane seen from straight above the data. Flattening
-- never lengthens a distance, so no pair is missed anywhere on the globe, and the true chord decides.
-- A cell is several distances wide; a ship near its north or east edge also visits the cells beyond.
WITH flat AS (
    SELECT
        *,
        $east_x * x + $east_y * y AS east,
        $north_x * x + $north_y * y + $north_z * z AS north
    FROM placed
    WHERE step BETWEEN $first_step AND $last_step
),

residents AS NOT MATERIALIZED (
    SELECT
        ship_no,
        step,
        x,
        y,
        z,
        CAST(floor(north) * 1048576 + floor(east) AS BIGINT) AS cell,
        east - floor(east) AS across,
        north - floor(north) AS up
    FROM flat
),

visitors AS (
    SELECT
        ship_no,
        step,
        x,
        y,
        z,
        cell,
        ship_no AS meets_above
    FROM residents
    UNION ALL
    SELECT
        ship_no,
        step,
        x,
        y,
        z,
        cell + shift AS cell,
        0 AS meets_above
    FROM (
        SELECT
            *,
            unnest([1, 1048575, 1048576, 1048577]) AS shift
        FROM residents
        WHERE across >= 1 - $edge OR up >= 1 - $edge
    ) AS near_edge
    WHERE
        (shift = 1 OR up >= 1 - $edge)
        AND (shift = 1048576 OR CASE WHEN shift = 1048575 THEN across <= $edge ELSE across >= 1 - $edge END)
)

SELECT
    visitors.step,
    least(visitors.ship_no, residents.ship_no) AS ship_a,
    greatest(visitors.ship_no, residents.ship_no) AS ship_b,
    chord_m2(visitors.x, visitors.y, visitors.z, residents.x, residents.y, residents.z) AS apart_m2
FROM visitors
INNER JOIN residents
    ON
        visitors.step = residents.step AND visitors.cell = residents.cell
        AND visitors.meets_above < residents.ship_no
WHERE chord_m2(visitors.x, visitors.y, visitors.z, residents.x, residents.y, residents.z) < $reach_m2
