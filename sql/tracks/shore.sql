-- Measures how far places are from land. The land is a grid, stored as the runs of land cells along each row.
-- inputs: places(place_no, lon, lat)
-- outputs: shore_distances
-- portable: no

-- step: spans. One row per place, with the rows of the grid and the degrees of longitude that are in reach.
WITH reaches AS (
    SELECT
        place_no,
        lon,
        lat,
        degrees($reach_m / earth_radius_m()) AS reach_deg
    FROM {places}
)

SELECT
    place_no,
    lon,
    lat,
    floor_div((lat + 90 - reach_deg) * $cells_per_degree, 1) AS first_row,
    floor_div((lat + 90 + reach_deg) * $cells_per_degree, 1) AS last_row,
    least(180, reach_deg / cos(radians(least(abs(lat) + reach_deg, 89.9)))) AS reach_lon
FROM reaches;

-- step: boxes. One row per place and box of the map that has something in reach of it.
WITH box_rows AS (
    SELECT
        *,
        unnest(range(floor_div(first_row, $box_cells), floor_div(last_row, $box_cells) + 1)) AS box_row,
        360 * $cells_per_degree // $box_cells AS box_columns
    FROM {spans}
)

SELECT
    place_no,
    lon,
    lat,
    box_row,
    (unnest(range(
        floor_div((lon + 180 - reach_lon) * $cells_per_degree, $box_cells),
        floor_div((lon + 180 + reach_lon) * $cells_per_degree, $box_cells) + 1
    )) + box_columns) % box_columns AS box_column
FROM box_rows;

-- step: strips. One row per run of land cells in such a box, cut to the box, with its edges in degrees.
WITH runs AS (
    SELECT
        *,
        cell_row // $box_cells AS box_row,
        first_column + n_columns AS end_column
    FROM read_parquet($land_cells)
    WHERE
        cell_row BETWEEN (SELECT min(first_row) FROM {spans}) AND (SELECT max(last_row) FROM {spans})
        AND first_column < (SELECT (max(box_column) + 1) * $box_cells FROM {boxes})
        AND end_column > (SELECT min(box_column) * $box_cells FROM {boxes})
),

cut AS (
    SELECT
        *,
        unnest(range(first_column // $box_cells, (end_column - 1) // $box_cells + 1)) AS box_column
    FROM runs
)

SELECT
    cut.box_row,
    cut.box_column,
    greatest(first_column, cut.box_column * $box_cells) / $cells_per_degree - 180 AS west,
    least(end_column, (cut.box_column + 1) * $box_cells) / $cells_per_degree - 180 AS east,
    cell_row / $cells_per_degree - 90 AS south,
    (cell_row + 1) / $cells_per_degree - 90 AS north
FROM cut
SEMI JOIN {boxes} ON cut.box_row = boxes.box_row AND cut.box_column = boxes.box_column;

-- step: contenders. One row per place and box that may hold its nearest land: a box is out if all of its land
-- is further off than all the land of another.
WITH extents AS (
    SELECT
        box_row,
        box_column,
        min(west) AS west,
        max(east) AS east,
        min(south) AS south,
        max(north) AS north
    FROM {strips}
    GROUP BY ALL
),

measured AS (
    SELECT
        boxes.*,
        cos(radians(boxes.lat)) AS narrowing,
        abs(wrapped_deg(boxes.lon - (west + east) / 2)) AS across_deg,
        abs(boxes.lat - (south + north) / 2) AS up_deg,
        square(greatest(across_deg - (east - west) / 2, 0) * narrowing)
        + square(greatest(up_deg - (north - south) / 2, 0)) AS least_deg2,
        square((across_deg + (east - west) / 2) * narrowing)
        + square(up_deg + (north - south) / 2) AS most_deg2
    FROM {boxes}
    INNER JOIN extents ON boxes.box_row = extents.box_row AND boxes.box_column = extents.box_column
)

SELECT
    place_no,
    lon,
    lat,
    narrowing,
    box_row,
    box_column
FROM measured
WHERE least_deg2 <= square(degrees($reach_m / earth_radius_m()))
QUALIFY least_deg2 <= min(most_deg2) OVER (PARTITION BY place_no);

-- step: shore_distances. One row per place that has land in reach.
SELECT
    contenders.place_no,
    round(radians(earth_radius_m()) * sqrt(min(
        square(greatest(abs(wrapped_deg(lon - (west + east) / 2)) - (east - west) / 2, 0) * narrowing)
        + square(greatest(south - lat, lat - north, 0))
    ))) AS shore_distance_m
FROM {contenders}
INNER JOIN {strips} ON contenders.box_row = strips.box_row AND contenders.box_column = strips.box_column
GROUP BY contenders.place_no
HAVING shore_distance_m <= $reach_m;
