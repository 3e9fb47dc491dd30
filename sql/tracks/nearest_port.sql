-- Finds the port that is nearest to each of a few places, however far off it is.
-- inputs: places(place_no, lon, lat), ports(point_no, port_id, port, x, y, z)
-- outputs: nearest
-- portable: no

-- step: nearest. One row per place. Places are first put in cubes of 10 km, and a port can be the nearest
-- only if it is within a cube's diagonal of being the nearest to the cube's centre.
WITH points AS (
    SELECT
        place_no,
        earth_x(lon, lat) AS x,
        earth_y(lon, lat) AS y,
        earth_z(lat) AS z
    FROM {places}
),

cubed AS MATERIALIZED (
    SELECT
        *,
        floor(x / 1e4) * 1e4 + 5e3 AS cube_x,
        floor(y / 1e4) * 1e4 + 5e3 AS cube_y,
        floor(z / 1e4) * 1e4 + 5e3 AS cube_z
    FROM points
),

cubes AS MATERIALIZED (
    SELECT DISTINCT
        cube_x AS x,
        cube_y AS y,
        cube_z AS z
    FROM cubed
),

reaches AS (
    SELECT
        cubes.x,
        cubes.y,
        cubes.z,
        square(sqrt(min(chord_m2(cubes.x, cubes.y, cubes.z, ports.x, ports.y, ports.z))) + 17321) AS reach_m2
    FROM cubes
    CROSS JOIN {ports}
    GROUP BY cubes.x, cubes.y, cubes.z
),

contenders AS MATERIALIZED (
    SELECT
        reaches.x AS cube_x,
        reaches.y AS cube_y,
        reaches.z AS cube_z,
        ports.*
    FROM reaches
    INNER JOIN
        {ports}
        ON chord_m2(reaches.x, reaches.y, reaches.z, ports.x, ports.y, ports.z) <= reaches.reach_m2
),

nearest AS (
    SELECT
        cubed.place_no,
        min(
            ranking_key(
                contenders.point_no,
                chord_m2(cubed.x, cubed.y, cubed.z, contenders.x, contenders.y, contenders.z)
            )
        ) AS nearest_key
    FROM cubed
    INNER JOIN contenders
        ON
            cubed.cube_x = contenders.cube_x AND cubed.cube_y = contenders.cube_y
            AND cubed.cube_z = contenders.cube_z
    GROUP BY cubed.place_no
)

SELECT
    nearest.place_no,
    ports.point_no,
    ports.port_id,
    ports.port,
    round(arc_m(square(ranked_chord_m(nearest.nearest_key)))) AS port_distance_m
FROM nearest
INNER JOIN {ports} ON ranked_no(nearest.nearest_key) = ports.point_no;
