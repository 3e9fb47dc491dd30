-- Pairs places with the polygons that may hold them. Python tests each pair, and passes back those that do.
-- inputs: places(lon, lat), parts(part_no, area_no, west, south, east, north),
--     places_in_parts(part_no, area_no)
-- outputs: candidates, places_in_areas
-- portable: no

-- step: part_cells. One row per polygon and grid cell that its bounding box touches.
SELECT
    *,
    unnest(range(floor_div(west, $cell_deg), floor_div(east, $cell_deg) + 1)) AS cell_column
FROM (
    SELECT
        *,
        unnest(range(floor_div(south, $cell_deg), floor_div(north, $cell_deg) + 1)) AS cell_row
    FROM {parts}
) AS part_rows;

-- step: candidates (view). One row per place and polygon whose bounding box holds it.
SELECT
    places.*,
    part_cells.area_no,
    part_cells.part_no
FROM {places}
INNER JOIN {part_cells}
    ON
        floor_div(places.lon, $cell_deg) = part_cells.cell_column
        AND floor_div(places.lat, $cell_deg) = part_cells.cell_row
WHERE
    places.lon BETWEEN part_cells.west AND part_cells.east
    AND places.lat BETWEEN part_cells.south AND part_cells.north;

-- step: places_in_areas (view, unless overlap). One row per place and area that holds it.
SELECT * EXCLUDE (part_no) FROM {places_in_parts};

-- step: places_in_areas (view, when overlap). The same, where a place can lie in two parts of one area.
SELECT DISTINCT * EXCLUDE (part_no) FROM {places_in_parts};
