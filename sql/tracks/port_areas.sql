-- Lets ports be polygons. Python finds the places that are inside them.
-- inputs: ports(port_id, port, lon, lat, is_listed), listed(port, lon, lat, outline), located(lon, lat),
--     inside(lon, lat, area_no), near_ports(lon, lat, port_id, port_distance_m)
-- outputs: outlined_ports, point_ports, outlines, places, at_ports
-- portable: no

-- step: outlined_ports. One row per point of a port, with the outlines that belong to it.
SELECT
    ports.*,
    list(listed.outline ORDER BY listed.outline) FILTER (WHERE listed.outline IS NOT NULL) AS outlines
FROM {ports}
LEFT JOIN {listed} ON ports.port = listed.port AND ports.lon = listed.lon AND ports.lat = listed.lat
GROUP BY ALL
ORDER BY ports.point_no;

-- step: point_ports (view). The harbours that were found in the data, away from any polygon.
SELECT * EXCLUDE (outlines) FROM {ports}
WHERE port_id NOT IN (SELECT listed.port_id FROM {ports} AS listed WHERE listed.is_listed);

-- step: outlines (view). One row per polygon.
SELECT
    port_id,
    unnest(outlines) AS outline
FROM {ports};

-- step: places. One row per place.
SELECT DISTINCT
    lon,
    lat
FROM {located};

-- step: at_ports. The rows of `near_ports`. One that is inside a polygon is at that port.
WITH first_ports AS (
    SELECT
        lon,
        lat,
        min(area_no) AS port_id
    FROM {inside}
    GROUP BY ALL
)

SELECT
    near_ports.* REPLACE (
        coalesce(first_ports.port_id, near_ports.port_id) AS port_id,
        CASE WHEN first_ports.port_id IS NULL THEN near_ports.port_distance_m ELSE 0 END AS port_distance_m
    )
FROM {near_ports}
LEFT JOIN first_ports ON near_ports.lon = first_ports.lon AND near_ports.lat = first_ports.lat;
