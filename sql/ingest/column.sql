-- Answers the questions about one column of an input that its sample leaves open.
-- inputs: column_values(written)
-- outputs: first_values, distinct_values, repeats, mismatch, day_order
-- portable: no

-- step: first_values (view). The first values that are not empty.
SELECT written FROM {column_values}
WHERE written != ''
LIMIT $n_values;  -- noqa: AM09

-- step: distinct_values (view). Each value once.
SELECT DISTINCT written FROM {column_values}
WHERE written IS NOT NULL
ORDER BY written;

-- step: repeats (view). One row: whether some value occurs twice. Every ship has been heard within a million
-- rows.
SELECT count(DISTINCT written) < count(written) AS repeats
FROM (SELECT written FROM {column_values} LIMIT 1000000) AS first_rows;  -- noqa: AM09

-- step: mismatch (view). The first value with a digit that does not match a pattern, if there is one.
SELECT written FROM {column_values}
WHERE NOT regexp_full_match(trim(written), $pattern) AND regexp_matches(written, '\d')
LIMIT 1;  -- noqa: AM09

-- step: day_order (view). One row: a date that must be day first, one that must be month first, and one that
-- could be either. The pattern's groups are the first two numbers, so the first ten characters decide.
WITH dates AS (
    SELECT
        written,
        try_cast(regexp_extract(written, $pattern, 1) AS INTEGER) AS first_number,
        try_cast(regexp_extract(written, $pattern, 2) AS INTEGER) AS second_number
    FROM (SELECT min(written) AS written FROM {column_values} GROUP BY left(written, 10)) AS days
)

SELECT
    min(written) FILTER (WHERE first_number BETWEEN 13 AND 31 AND second_number <= 12) AS day_first,
    min(written) FILTER (WHERE second_number BETWEEN 13 AND 31 AND first_number <= 12) AS month_first,
    min(written) FILTER (WHERE first_number != second_number) AS unclear
FROM dates;
