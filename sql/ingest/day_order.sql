-- One row: a date that can only be day first, one that can only be month first, and one that could be either.
WITH dates AS (
    SELECT
        written,
        try_cast(regexp_extract(written, $pattern, 1) AS INTEGER) AS first_number,
        try_cast(regexp_extract(written, $pattern, 2) AS INTEGER) AS second_number
    FROM written_times
)

SELECT
    min(written) FILTER (WHERE first_number BETWEEN 13 AND 31 AND second_number <= 12) AS day_first,
    min(written) FILTER (WHERE second_number BETWEEN 13 AND 31 AND first_number <= 12) AS month_first,
    min(written) FILTER (WHERE first_number != second_number) AS unclear
FROM dates
