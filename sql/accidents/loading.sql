-- Compares the accidents of a load with those that are stored, to find what is new and what was corrected.
-- A batch is the accidents that one file without ids added. Their ids start with the batch's digest.
-- inputs: records(accident_id, severity, severity_name), causes(accident_id, cause),
--     attributes(accident_id, attribute, value), stored_records(accident_id, severity, severity_name),
--     stored_causes(accident_id, cause), stored_attributes(accident_id, attribute, value)
-- outputs: stored_digests, stored_names, changes, corrected_batches, superseded, joint_scale
-- portable: no

-- step: batched (view). One row per stored accident that came without an id.
SELECT
    accident_id,
    left(accident_id, 12) AS digest
FROM {stored_records}
WHERE regexp_full_match(accident_id, '[0-9a-f]{12}-\d+');

-- step: stored_digests (view). One row per stored batch.
SELECT DISTINCT digest FROM {batched};

-- step: stored_names (view). One row per stored cause.
SELECT DISTINCT cause FROM {stored_causes};

-- step: contents. One row per given or stored accident, with digests of what is known about it.
-- A sum of hashes does not depend on the order of the rows.
WITH known AS (
    SELECT TRUE AS is_given, * FROM {records}  -- noqa: LT09
    UNION ALL BY NAME
    SELECT TRUE AS is_given, * FROM {causes}  -- noqa: LT09
    UNION ALL BY NAME
    SELECT TRUE AS is_given, * FROM {attributes}  -- noqa: LT09
    UNION ALL BY NAME
    SELECT * FROM {stored_records}
    UNION ALL BY NAME
    SELECT * FROM {stored_causes}
    UNION ALL BY NAME
    SELECT * FROM {stored_attributes}
)

SELECT
    is_given IS NOT NULL AS is_given,
    accident_id,
    sum(hash(severity, cause)) FILTER (attribute IS NULL) AS main_content,
    sum(hash(attribute || '=' || value)) FILTER (attribute IS NOT NULL) AS other_content
FROM known
GROUP BY known.is_given, accident_id;

-- step: changes (view). One row: the given accidents whose id is stored with other values.
SELECT
    count(*) FILTER (given.main_content <> stored.main_content) AS changed,
    min(given.accident_id) FILTER (given.main_content <> stored.main_content) AS first_changed,
    count(*) FILTER (given.main_content = stored.main_content AND given.other_content <> stored.other_content)
        AS changed_in_other_columns
FROM {contents} AS given
INNER JOIN {contents} AS stored ON given.accident_id = stored.accident_id
WHERE given.is_given AND NOT stored.is_given;

-- step: corrected_batches. One row per stored batch of which the new rows seem to be an edited copy.
-- Either both are the same but for a few rows, or most of the batch recurs in rows that are one of a kind.
-- The batches are also tried all together, since a file may have grown in steps.
WITH unmatched AS (
    SELECT
        contents.is_given,
        batched.digest,
        contents.main_content + if($compares_attributes, coalesce(contents.other_content, 0), 0) AS content
    FROM {contents}
    LEFT JOIN {batched} ON contents.accident_id = batched.accident_id
    WHERE $may_be_a_copy
    QUALIFY count(*) OVER (PARTITION BY contents.accident_id) = 1
),

given AS (
    SELECT
        content,
        count(*) AS records
    FROM unmatched
    WHERE is_given
    GROUP BY content
),

stored AS (
    SELECT
        digest,
        content,
        count(*) AS records
    FROM unmatched
    WHERE digest IS NOT NULL
    GROUP BY digest, content
),

repeated AS (
    SELECT
        stored.digest,
        CAST(sum(stored.records) AS BIGINT) AS stored_rows,
        (SELECT sum(whole.records) FROM given AS whole) AS given_rows,
        CAST(sum(least(stored.records, coalesce(given.records, 0))) AS BIGINT) AS shared_rows,
        count(*) FILTER (stored.records = 1 AND given.records = 1) AS unique_rows
    FROM stored
    LEFT JOIN given ON stored.content = given.content
    GROUP BY stored.digest
    HAVING 2 * shared_rows > stored_rows
)

SELECT
    digest,
    stored_rows,
    shared_rows
FROM repeated
QUALIFY
    is_near_copy(stored_rows, given_rows, shared_rows)
    OR is_near_copy(sum(stored_rows) OVER (), given_rows, sum(shared_rows) OVER ())
    OR (unique_rows >= 5 AND 2 * unique_rows > stored_rows)
ORDER BY shared_rows DESC, digest ASC;

-- step: superseded. One row per accident that a corrected file takes the place of.
SELECT accident_id FROM {records}
UNION
SELECT batched.accident_id
FROM {batched}
INNER JOIN {corrected_batches} ON batched.digest = corrected_batches.digest;

-- step: joint_scale (view). One row per severity of the stored accidents or the given ones.
SELECT
    severity,
    severity_name
FROM {stored_records}
WHERE severity IS NOT NULL
UNION
SELECT
    severity,
    severity_name
FROM {records}
WHERE severity IS NOT NULL
ORDER BY severity, severity_name;
