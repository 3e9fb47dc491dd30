-- One row a distinct face, or a kept set of the same size.
WITH both_kinds AS (
    SELECT face AS codes FROM faces
    UNION
    SELECT codes FROM kept
    WHERE len(codes) = $size
)

SELECT
    row_number() OVER (ORDER BY codes) AS node,
    codes
FROM both_kinds
