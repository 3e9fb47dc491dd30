-- One row a band: its least value, and the first above it. They are read from its label, which may be the
-- input's own: `5 to <10`, `YEAR[5~15)`, `5-9`, `TON<2000`, `30+`, `1990s`.
WITH labels AS (
    SELECT
        dimension,
        value,
        try_cast(regexp_extract_all(replace(value, ',', ''), '\d+(?:\.\d+)?') AS DOUBLE[]) AS numbers,
        regexp_matches(lower(value), '^\D*(<|≤|under|below|less|up to)') AS is_lowest,
        regexp_matches(lower(value), '<[^=]|\)|under|below|less') AS excludes_end
    FROM inspection_values
    WHERE list_contains($ordered, dimension) AND value IS NOT NULL
    GROUP BY dimension, value
)

SELECT
    dimension,
    value,
    CASE WHEN is_lowest THEN 0 ELSE numbers[1] END AS band_start,
    coalesce(
        numbers[CASE WHEN is_lowest THEN 1 ELSE 2 END] + CAST(NOT excludes_end AS INTEGER), 'infinity'
    ) AS band_end
FROM labels
