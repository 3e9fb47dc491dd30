-- Puts each fix into an instance: one cell in one time slot. An instance is one integer, `basket`, which is
-- cell * slots + slot, so that the instances of one place are adjacent. A cell is column * rows + row.
-- inputs: fixes(track_no, epoch_s, lon, lat, segment_m, speed_kn), vessels(track_no, vessel_id, ship_type),
--     shared(basket)
-- outputs: movement, time_span, ship_types, row_widths, sightings, sorted_sightings, labels, cell_centres
-- portable: yes

-- step: movement. One row: the fixes that are too slow, and whether most moving ships skip whole cells.
SELECT
    count(*) AS fixes,
    count(*) - count(*) FILTER (WHERE $min_speed_kn = 0 OR speed_kn >= $min_speed_kn) AS slow_fixes,
    2 * count(*) FILTER (WHERE speed_kn >= $moving_kn AND segment_m > $paper_cell_m)
    > count(segment_m) FILTER (WHERE speed_kn >= $moving_kn) AS is_sparse
FROM {fixes};

-- step: moving (view). One row per fix that is fast enough, in whole 1e-7 degrees so that borders are exact.
SELECT
    track_no,
    epoch_s,
    CAST(round(lon * 1e7) AS BIGINT) AS lon_e7,
    CAST(round(lat * 1e7) AS BIGINT) AS lat_e7
FROM {fixes}
WHERE $min_speed_kn = 0 OR speed_kn >= $min_speed_kn;

-- step: time_span (view). One row: their first and last time.
SELECT
    coalesce(min(epoch_s), 0) AS first_s,
    coalesce(max(epoch_s), 0) AS last_s
FROM {moving};

-- step: ship_types (view). One row per ship type in the input.
SELECT DISTINCT ship_type
FROM {vessels}
WHERE ship_type IS NOT NULL
ORDER BY ship_type;

-- step: row_widths (view). One row per row of square cells, which take more longitude towards the poles.
SELECT
    grid_rows.y,
    CAST(floor(
        $height_e7 / greatest(cos(radians((grid_rows.y + 0.5) * $height_e7 / 1e7 - 90)), 1e-6)
    ) AS BIGINT) AS width_e7
FROM range(CASE WHEN $is_square THEN $rows ELSE 0 END) AS grid_rows (y);

-- step: in_cells (view, unless is_square, unless is_box). One row per fix, with its cell's column and row.
SELECT
    track_no,
    epoch_s,
    (lon_e7 + 1800000000) // $width_e7 AS x,
    (lat_e7 + 900000000) // $height_e7 AS y
FROM {moving};

-- step: in_cells (view, when is_square). The same for cells that were given as a length.
SELECT
    moving.track_no,
    moving.epoch_s,
    (moving.lon_e7 + 1800000000) // row_widths.width_e7 AS x,
    row_widths.y
FROM {moving}
INNER JOIN {row_widths} ON (moving.lat_e7 + 900000000) // $height_e7 = row_widths.y;

-- step: in_cells (view, when is_box). The same for a box, whose east and north edges are in its last cells.
SELECT
    track_no,
    epoch_s,
    least(
        (lon_e7 - $west_e7 + CASE WHEN lon_e7 < $west_e7 THEN 3600000000 ELSE 0 END) * $columns // $width_e7,
        $columns - 1
    ) AS x,
    least((lat_e7 - $south_e7) * $rows // $height_e7, $rows - 1) AS y
FROM {moving};

-- step: in_slots (view, unless windows_s). One row per fix, with its slot.
SELECT
    *,
    (epoch_s - $origin_s) // $slot_s AS slot
FROM {in_cells};

-- step: in_slots (view, when windows_s). One row per fix and slot that its ship's window touches from then
-- on.
WITH windows AS (
    SELECT
        track_no,
        list_extract($windows_s, CAST(list_position($window_types, ship_type) AS INTEGER)) AS window_s
    FROM {vessels}
    WHERE list_contains($window_types, ship_type)
)

SELECT
    in_cells.*,
    unnest(range(
        (in_cells.epoch_s - $origin_s) // $slot_s,
        (in_cells.epoch_s - $origin_s + coalesce(windows.window_s, 1) - 1) // $slot_s + 1
    )) AS slot
FROM {in_cells}
LEFT JOIN windows ON in_cells.track_no = windows.track_no;

-- step: sightings (view). The same rows as transactions for the rule engine, in which a ship is an item.
SELECT
    (x * $rows + y) * $n_slots + slot AS basket,
    track_no AS item,
    epoch_s
FROM {in_slots};

-- step: sorted_sightings. The same in order. This one sort serves the engine and the times of the visits.
SELECT * FROM {sightings}
ORDER BY basket, item, epoch_s;

-- step: labels (view). One row per ship, with its id as text.
SELECT
    track_no AS item,
    vessel_id AS label
FROM {vessels};

-- step: cell_centres. One row per cell in which ships met, with its centre.
WITH used AS (
    SELECT DISTINCT basket // $n_slots AS cell FROM {shared}
),

degrees AS (
    SELECT
        used.cell,
        $west_e7 / 1e7 + (used.cell // $rows + 0.5) * coalesce(row_widths.width_e7 / 1e7, $width_deg) AS lon,
        $south_e7 / 1e7 + (used.cell % $rows + 0.5) * $height_deg AS lat
    FROM used
    LEFT JOIN {row_widths} ON used.cell % $rows = row_widths.y
)

SELECT
    cell,
    round(wrapped_deg(lon), 7) AS lon,
    round(least(lat, 90), 7) AS lat
FROM degrees;
