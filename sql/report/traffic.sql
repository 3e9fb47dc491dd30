-- Sums up the stored positions: how many there are, when, and where.
-- inputs: positions(vessel_id, ts, lon, lat)
-- outputs: ships, totals, activity, longitudes, extent, density, busy_places
-- portable: no

-- step: ships. One row per ship.
SELECT
    vessel_id,
    count(*) AS n_positions,
    min(ts) AS first_ts,
    max(ts) AS last_ts
FROM {positions}
GROUP BY vessel_id;

-- step: totals (view). One row.
SELECT
    count(*) AS ships,
    sum(n_positions) AS positions,
    min(first_ts) AS first_ts,
    max(last_ts) AS last_ts
FROM {ships};

-- step: activity (view). One row per period with traffic, with the ships seen in it.
SELECT
    time_bucket(to_hours($hours), ts) AS start_ts,
    time_bucket(to_hours($hours), ts) + to_hours($hours) AS end_ts,
    count(DISTINCT vessel_id) AS ships
FROM {positions}
GROUP BY ALL
ORDER BY ALL;

-- step: located (view). The positions, without the (0, 0) that a receiver sends when it has no fix.
SELECT * FROM {positions}
WHERE lon != 0 OR lat != 0;

-- step: longitudes (view). One row per whole degree of longitude that has more than stray positions.
SELECT round(lon) AS degree
FROM {located}
GROUP BY round(lon)
QUALIFY count(*) > $stray_share / 10 * sum(count(*)) OVER ();

-- step: extent (view). One row: the bounds of nearly all positions, with longitude counted east from the
-- seam.
SELECT
    quantile_disc((lon - $seam + 720) % 360 + $seam, $shares) AS lon,
    quantile_disc(lat, $shares) AS lat
FROM {located};

-- step: density (view). One row per pixel of the density map that has positions, on Mercator's projection.
WITH pixels AS (
    SELECT
        floor(((lon - $lon + 540) % 360 - 180) / $pixel_deg + $columns / 2) AS x,
        floor(
            ($northing - degrees(asinh(tan(radians(greatest(least(lat, $max_lat), 0 - $max_lat))))))
            / $pixel_deg + $rows / 2
        ) AS y
    FROM {located}
)

SELECT
    CAST(x AS INTEGER) AS x,
    CAST(y AS INTEGER) AS y,
    count(*) AS positions
FROM pixels
WHERE x >= 0 AND x < $columns AND y >= 0 AND y < $rows
GROUP BY ALL;

-- step: busy_places (view). One row per small square in which two or more ships were heard, the busiest
-- first.
-- Only positions in the grid cells that hold some land are counted; reference/land.md describes that grid.
WITH cells AS (
    SELECT DISTINCT
        CAST(floor((lat + 90) * 200) AS INTEGER) AS cell_row,
        CAST(floor((lon + 180) * 200) AS INTEGER) AS cell_column
    FROM {located}
),

land AS (
    SELECT cells.*
    FROM cells
    INNER JOIN read_parquet($land_cells) AS runs
        ON
            cells.cell_row = runs.cell_row
            AND cells.cell_column - runs.first_column BETWEEN 0 AND runs.n_columns - 1
)

SELECT
    (min(located.lon) + max(located.lon)) / 2 AS lon,
    (min(located.lat) + max(located.lat)) / 2 AS lat
FROM {located}
SEMI JOIN land
    ON
        CAST(floor((located.lat + 90) * 200) AS INTEGER) = land.cell_row
        AND CAST(floor((located.lon + 180) * 200) AS INTEGER) = land.cell_column
GROUP BY round(located.lon / $square_deg), round(located.lat / $square_deg)
HAVING min(located.vessel_id) != max(located.vessel_id)
ORDER BY count(*) DESC, lon ASC, lat ASC;
