-- One row a stated part of a ship's profile, with the history's value that it matches, if any.
-- Text matches whatever its case, and a port also by its first part. A number matches its band.
WITH known AS (
    SELECT
        dimension,
        value,
        count(*) AS inspections
    FROM inspection_values
    WHERE value IS NOT NULL
    GROUP BY dimension, value
),

spelt AS (
    SELECT
        a.ship,
        a.dimension,
        coalesce(t.ship_type, a.stated) AS stated,
        a.amount
    FROM asked_values AS a
    LEFT JOIN ship_type_spellings AS t
        ON a.dimension = 'ship_type' AND regexp_replace(lower(a.stated), '[^\pL\pN]', '', 'g') = t.spelling
    WHERE NOT list_contains($ignored, a.dimension)
),

matches AS (
    SELECT
        a.ship,
        a.dimension,
        a.stated,
        k.value,
        row_number() OVER (
            PARTITION BY a.ship, a.dimension
            ORDER BY lower(k.value) = lower(a.stated) DESC, k.inspections DESC, k.value ASC
        ) AS preference
    FROM spelt AS a
    LEFT JOIN known AS k
        ON
            a.dimension = k.dimension
            AND lower(a.stated) IN (lower(k.value), lower(split_part(k.value, ',', 1)))
    WHERE a.amount IS NULL AND a.stated IS NOT NULL
    UNION ALL
    SELECT
        a.ship,
        a.dimension,
        printf('%g', a.amount) AS stated,
        b.value,
        row_number() OVER (
            PARTITION BY a.ship, a.dimension ORDER BY b.band_start DESC, b.value ASC
        ) AS preference
    FROM spelt AS a
    LEFT JOIN bands AS b
        ON a.dimension = b.dimension AND a.amount >= b.band_start AND a.amount < b.band_end
    WHERE a.amount IS NOT NULL
)

SELECT
    ship,
    dimension,
    stated,
    value
FROM matches
WHERE preference = 1
