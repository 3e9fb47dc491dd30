-- One row an input row, with an id. Where the input has none, it is a digest of the row's file and the row's
-- place in that file's sorted content, so that neither the file's name nor its order matters. A file that
-- starts or ends with all the rows of a stored one has grown, and those rows keep their ids.
WITH plain AS (
    SELECT
        file,
        row_number,
        severity_text,
        cells,
        reason,
        regexp_replace(lower(row_text), '[^\pL\pN]+', '', 'g') AS content,
        md5_number_lower(content) AS row_digest
    FROM given_rows
),

summed AS (
    SELECT
        *,
        row_number() OVER down AS rows_to_here,
        row_number() OVER up AS rows_from_here,
        printf('%012x', CAST(sum(row_digest) OVER down % 281474976710656 AS BIGINT)) AS to_here,
        printf('%012x', CAST(sum(row_digest) OVER up % 281474976710656 AS BIGINT)) AS from_here
    FROM plain
    WINDOW
        down AS (PARTITION BY file ORDER BY row_number ASC ROWS UNBOUNDED PRECEDING),
        up AS (PARTITION BY file ORDER BY row_number DESC ROWS UNBOUNDED PRECEDING)
),

parts AS (
    SELECT
        *,
        CASE
            WHEN rows_from_here = 1 OR list_contains($stored_digests, to_here) THEN (rows_to_here, to_here)
        END AS head,
        CASE WHEN list_contains($stored_digests, from_here) THEN (rows_from_here, from_here) END AS tail
    FROM summed
),

-- The smallest part that holds the row is the load that first had it.
placed AS (
    SELECT
        *,
        least(
            last_value(head IGNORE NULLS) OVER (PARTITION BY file ORDER BY rows_from_here),
            last_value(tail IGNORE NULLS) OVER (PARTITION BY file ORDER BY rows_to_here)
        )[2] AS digest
    FROM parts
)

SELECT
    severity_text,
    cells,
    reason,
    digest || '-' || row_number() OVER (PARTITION BY file, digest ORDER BY content, severity_text, cells)
        AS accident_id
FROM placed
