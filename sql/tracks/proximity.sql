-- Finds the pairs of ships that are close to each other at a tick.
-- inputs: ticks(track_no, tick, lon, lat)
-- outputs: points, extent, close_pairs
-- portable: yes

-- step: points. One row per track and tick, in metres from the Earth's centre.
SELECT
    track_no,
    tick,
    earth_x(lon, lat) AS x,
    earth_y(lon, lat) AS y,
    earth_z(lat) AS z
FROM {ticks};

-- step: extent (view). One row: the number of points, their first and last tick, and their middle.
SELECT
    count(*) AS n_points,
    coalesce(min(tick), 0) AS first_tick,
    coalesce(max(tick), 0) AS last_tick,
    coalesce(earth_lon(avg(x), avg(y)), 0) AS middle_lon,
    coalesce(earth_lat(avg(x), avg(y), avg(z)), 0) AS middle_lat
FROM {points};

-- step: close_pairs (view). One row per tick and pair of tracks that are closer than the distance.
-- This is a grid join. The grid lies on a plane that is seen from straight above the data. That projection
-- never lengthens a distance, so no pair is missed anywhere on the globe, and the true chord decides.
-- A cell is several distances wide. A point near its north or east edge is also copied into the cells beyond.
WITH projected AS NOT MATERIALIZED (
    SELECT
        *,
        $east_x * x + $east_y * y AS east,
        $north_x * x + $north_y * y + $north_z * z AS north
    FROM {points}
),

in_cells AS NOT MATERIALIZED (
    SELECT
        track_no,
        tick,
        x,
        y,
        z,
        CAST(floor(north) * 1048576 + floor(east) AS BIGINT) AS cell,
        east - floor(east) AS across,
        north - floor(north) AS up
    FROM projected
),

with_copies AS (
    SELECT
        track_no,
        tick,
        x,
        y,
        z,
        cell,
        track_no AS pairs_above
    FROM in_cells
    UNION ALL
    SELECT
        track_no,
        tick,
        x,
        y,
        z,
        cell + shift AS cell,
        0 AS pairs_above
    FROM (
        SELECT
            *,
            unnest([1, 1048575, 1048576, 1048577]) AS shift
        FROM in_cells
        WHERE across >= 1 - $edge OR up >= 1 - $edge
    ) AS near_edge
    WHERE
        (shift = 1 OR up >= 1 - $edge)
        AND (shift = 1048576 OR CASE WHEN shift = 1048575 THEN across <= $edge ELSE across >= 1 - $edge END)
)

SELECT
    one.tick,
    least(one.track_no, other.track_no) AS track_a,
    greatest(one.track_no, other.track_no) AS track_b,
    chord_m2(one.x, one.y, one.z, other.x, other.y, other.z) AS apart_m2
FROM with_copies AS one
INNER JOIN in_cells AS other
    ON one.tick = other.tick AND one.cell = other.cell AND one.pairs_above < other.track_no
WHERE chord_m2(one.x, one.y, one.z, other.x, other.y, other.z) < $reach_m2;
