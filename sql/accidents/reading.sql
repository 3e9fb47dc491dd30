-- Turns the rows of the input into accidents, with their causes and their other columns.
-- Python reads `field_counts` and `severity_texts`, and answers with `field_causes` and `severity_scale`.
-- inputs: given_rows(accident_id, severity_text, fields, other_values, reason, file, row_number, row_text),
--     bad_lines(reason, file, row_number, row_text), field_causes(field, cause),
--     severity_scale(severity_text, severity, severity_name)
-- outputs: rejects, accident_rows, field_counts, severity_texts, records, causes, attributes, conflicts
-- portable: no

-- step: rejects. One row per line or row that is not part of an accident.
SELECT
    reason,
    file,
    row_number,
    row_text
FROM {bad_lines}
UNION ALL
SELECT
    reason,
    file,
    row_number,
    row_text
FROM {given_rows}
WHERE reason IS NOT NULL
ORDER BY file, row_number;

-- step: accident_rows (view, when has_ids). One row per row that is kept.
SELECT
    accident_id,
    severity_text,
    fields,
    other_values,
    file
FROM {given_rows}
WHERE reason IS NULL;

-- step: accident_rows (unless has_ids). The same, with an id made from the content.
-- The id is a digest of the row's file and the row's place in that file's sorted content, so neither the
-- file's name nor its order matters. A file that starts or ends with all the rows of a stored file has
-- grown, and those rows keep their ids.
WITH plain AS (
    SELECT
        * EXCLUDE (accident_id, row_text),
        regexp_replace(lower(row_text), '[^\pL\pN]+', '', 'g') AS content,
        md5_number_lower(content) AS row_digest
    FROM {given_rows}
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

-- The smallest part that holds a row is the load that first had it.
digested AS (
    SELECT
        *,
        least(
            last_value(head IGNORE NULLS) OVER (PARTITION BY file ORDER BY rows_from_here),
            last_value(tail IGNORE NULLS) OVER (PARTITION BY file ORDER BY rows_to_here)
        )[2] AS digest
    FROM parts
)

SELECT
    digest || '-' || row_number() OVER (PARTITION BY file, digest ORDER BY content, severity_text, fields)
        AS accident_id,
    severity_text,
    fields,
    other_values,
    file
FROM digested
QUALIFY reason IS NULL;

-- step: given_fields (view). One row per field of a cause column.
SELECT
    accident_id,
    file,
    unnest(fields) AS field
FROM {accident_rows};

-- step: field_counts (view). One row per distinct text in the cause columns.
SELECT
    field,
    count(*) AS occurrences
FROM {given_fields}
WHERE field IS NOT NULL
GROUP BY field;

-- step: severity_texts (view). One row per severity, as the input writes it.
SELECT DISTINCT severity_text
FROM {accident_rows}
WHERE severity_text IS NOT NULL
ORDER BY severity_text;

-- step: merged. One row per accident, with the worst severity of its rows.
SELECT
    given.accident_id,
    CAST(max(scale.severity) AS INTEGER) AS severity,
    arg_max(scale.severity_name, scale.severity) AS severity_name,
    min(scale.severity) < max(scale.severity) AS has_several_severities,
    min(given.file) < max(given.file) AS has_several_files
FROM {accident_rows} AS given
LEFT JOIN {severity_scale} AS scale ON given.severity_text = scale.severity_text
GROUP BY given.accident_id;

-- step: records (view). One row per accident.
SELECT
    accident_id,
    severity,
    severity_name
FROM {merged}
ORDER BY accident_id;

-- step: causes. One row per cause of an accident.
SELECT DISTINCT
    given_fields.accident_id,
    field_causes.cause
FROM {given_fields}
INNER JOIN {field_causes} ON given_fields.field = field_causes.field
ORDER BY given_fields.accident_id, field_causes.cause;

-- step: attributes (view). One row per value that an accident has in another column.
WITH given AS (
    SELECT
        accident_id,
        unnest(CAST($other_columns AS VARCHAR[])) AS attribute,
        unnest(other_values) AS value
    FROM {accident_rows}
)

SELECT DISTINCT *
FROM given
WHERE value <> ''
ORDER BY accident_id, attribute, value;

-- step: conflicts (view). One row: the first id, if any, whose rows seem to be different accidents.
WITH by_file AS (
    SELECT
        given_fields.accident_id,
        list_sort(list_distinct(list(field_causes.cause))) AS causes
    FROM {given_fields}
    LEFT JOIN {field_causes} ON given_fields.field = field_causes.field
    WHERE given_fields.accident_id IN (SELECT merged.accident_id FROM {merged} WHERE merged.has_several_files)
    GROUP BY given_fields.accident_id, given_fields.file
),

differing AS (
    SELECT accident_id
    FROM by_file
    GROUP BY accident_id
    HAVING count(DISTINCT causes) > 1
)

SELECT
    (SELECT min(merged.accident_id) FROM {merged} WHERE merged.has_several_severities) AS in_severity,
    (SELECT min(differing.accident_id) FROM differing) AS between_files;
