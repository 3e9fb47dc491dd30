-- Compares a load with the stored inspections, and decides whose deficiencies each inspection keeps.
-- inputs: both_loads(inspection_id, _origin, n_deficiencies),
--     given_deficiencies(inspection_id, code, ground_for_detention),
--     earlier_deficiencies(inspection_id, code, ground_for_detention), details(inspection_id, differs)
-- outputs: new, old, shared, shared_codes, verdicts, deficiencies, totals
-- portable: no

-- step: new. The inspections of this load.
SELECT * FROM {both_loads}
WHERE _origin <> $stored;

-- step: old (view). The stored inspections.
SELECT * FROM {both_loads}
WHERE _origin = $stored;

-- step: shared. Both versions of each inspection that is in this load and is stored.
WITH stored_again AS (
    SELECT o.* FROM {old} AS o
    SEMI JOIN {new} AS n ON o.inspection_id = n.inspection_id
)

SELECT * FROM stored_again
UNION ALL
SELECT n.* FROM {new} AS n
SEMI JOIN stored_again ON n.inspection_id = stored_again.inspection_id;

-- step: shared_codes. The deficiencies of both versions.
WITH codes AS (
    SELECT
        CAST(inspection_id AS VARCHAR) AS inspection_id,
        code,
        ground_for_detention,
        $label AS origin
    FROM {given_deficiencies}
    UNION ALL
    SELECT
        inspection_id,
        code,
        ground_for_detention,
        $stored AS origin
    FROM {earlier_deficiencies}
)

SELECT
    * EXCLUDE (code),
    CAST(code AS INTEGER) AS code_number
FROM codes
WHERE inspection_id IN (SELECT s.inspection_id FROM {shared} AS s);

-- step: verdicts. One row per inspection in both. Codes are compared where some are stored, and otherwise the
-- stated numbers. A stored 0 may only mean that the deficiencies had not been loaded yet.
WITH codes AS (
    SELECT
        inspection_id,
        origin = $stored AS is_stored,
        count(*) AS n_codes,
        sum(hash(code_number)) AS codes_hash,
        sum(hash(code_number) * CAST(ground_for_detention AS UBIGINT)) AS grounds_hash
    FROM {shared_codes}
    GROUP BY ALL
),

compared AS (
    SELECT
        details.inspection_id,
        old_codes.n_codes IS NOT NULL AS has_stored_codes,
        new_codes.n_codes IS NOT NULL AS has_new_codes,
        details.differs OR coalesce(
            CASE
                WHEN has_stored_codes AND has_new_codes
                    THEN
                        new_codes.codes_hash <> old_codes.codes_hash
                        OR new_codes.grounds_hash <> old_codes.grounds_hash
                WHEN has_stored_codes THEN $has_codes AND n.n_deficiencies = 0
                WHEN NOT has_new_codes
                    THEN $has_counts AND o.n_deficiencies > 0 AND n.n_deficiencies <> o.n_deficiencies
            END,
            FALSE
        ) AS is_different,
        new_codes.grounds_hash IS NOT NULL AND old_codes.grounds_hash IS NULL AS adds_grounds,
        $has_counts AND n.n_deficiencies IS NOT NULL AS has_new_count
    FROM {details}
    INNER JOIN {shared} AS n ON details.inspection_id = n.inspection_id AND n._origin <> $stored
    INNER JOIN {shared} AS o ON details.inspection_id = o.inspection_id AND o._origin = $stored
    LEFT JOIN codes AS new_codes
        ON details.inspection_id = new_codes.inspection_id AND NOT new_codes.is_stored
    LEFT JOIN codes AS old_codes ON details.inspection_id = old_codes.inspection_id AND old_codes.is_stored
)

SELECT
    inspection_id,
    is_different,
    is_different AND NOT $is_update AS is_left_out,
    NOT is_left_out AND (
        (is_different AND $has_codes) OR (has_new_codes AND (adds_grounds OR NOT has_stored_codes))
    ) AS takes_codes,
    takes_codes OR (NOT is_left_out AND has_new_count AND NOT has_stored_codes) AS takes_count
FROM compared;

-- step: deficiencies. One row per deficiency of all loads. Those of one inspection all come from one load.
SELECT
    CAST(d.inspection_id AS VARCHAR) AS inspection_id,
    d.code,
    d.ground_for_detention
FROM {given_deficiencies} AS d
ANTI JOIN {verdicts} AS v ON CAST(d.inspection_id AS VARCHAR) = v.inspection_id AND NOT v.takes_codes
UNION ALL
SELECT
    d.inspection_id,
    d.code,
    d.ground_for_detention
FROM {earlier_deficiencies} AS d
ANTI JOIN {verdicts} AS v ON d.inspection_id = v.inspection_id AND v.takes_codes;

-- step: totals (view). One row.
SELECT
    count(*) AS already_stored,
    count(*) FILTER (WHERE is_different) AS differing,
    min(inspection_id) FILTER (WHERE is_different) AS differing_example
FROM {verdicts};
