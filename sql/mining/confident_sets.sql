-- One row a set with a single-consequent rule that is confident enough: DQCPEA's second test.
SELECT DISTINCT
    faces.codes,
    faces.count
FROM faces
INNER JOIN wanted_counts AS sides ON faces.face = sides.codes
WHERE
    CAST(faces.count AS DECIMAL(38, 0)) * $confidence_under
    >= CAST(sides.count AS DECIMAL(38, 0)) * $confidence_over
