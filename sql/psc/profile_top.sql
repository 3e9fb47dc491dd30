-- The profile for the printout: the first rows of each dimension, rounded.
SELECT
    dimension,
    value,
    inspections,
    round(stp, 1) AS stp,
    round(def, 1) AS def,
    round(det, 1) AS det,
    round(ave_def, 2) AS ave_def,
    printf('%.2f to %.2f', ave_def_low, ave_def_high) AS ave_def_95,
    round(ave_det, 3) AS ave_det,
    printf('%.3f to %.3f', ave_det_low, ave_det_high) AS ave_det_95,
    round(def_per_det, 1) AS def_per_det
FROM profile
QUALIFY row_number() OVER (PARTITION BY dimension ORDER BY position) <= 8
ORDER BY position
