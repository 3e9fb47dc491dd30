-- One row: the last day of the earlier four fifths of the inspections, if most are dated and some are later.
SELECT
    CASE
        WHEN
            2 * count(inspection_date) > count(*)
            AND quantile_disc(inspection_date, 0.8) < max(inspection_date)
            THEN quantile_disc(inspection_date, 0.8)
    END AS split_date
FROM inspections
