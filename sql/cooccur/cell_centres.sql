-- One row a cell where frequent ships met, with its centre.
WITH used AS (
    SELECT DISTINCT basket // $slots AS cell FROM placed
),

degrees AS (
    SELECT
        used.cell,
        $west_deg + (used.cell // $rows + 0.5) * coalesce(row_widths.width_e7 / 1e7, $width_deg) AS lon,
        $south_deg + (used.cell % $rows + 0.5) * $height_deg AS lat
    FROM used
    LEFT JOIN row_widths ON used.cell % $rows = row_widths.y
)

SELECT
    cell,
    round(CASE WHEN lon > 180 THEN lon - 360 ELSE lon END, 7) AS lon,
    round(least(lat, 90), 7) AS lat
FROM degrees
