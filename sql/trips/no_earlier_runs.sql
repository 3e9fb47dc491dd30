-- The stay that each track was in when an earlier online run left it. A batch run has no such row.
SELECT
    ship,
    FALSE AS in_port,
    FALSE AS is_from_port,
    CAST(0 AS BIGINT) AS start_s,
    CAST(0 AS BIGINT) AS n_positions
FROM ships
WHERE FALSE
