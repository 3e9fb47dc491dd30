-- A track with a small number. Numbers sort as ids do.
SELECT
    ship,
    vessel_id,
    CAST(row_number() OVER (ORDER BY vessel_id) AS INTEGER) AS ship_no
FROM ships
