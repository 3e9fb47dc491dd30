-- Checks and counts the inspections. A description is one distinct thing that a file says of an inspection,
-- so an inspection has several if its rows differ or if it is in several files.
-- inputs:
--     descriptions(inspection_id, _origin, imo, inspection_date, ship_name, ship_type, flag, port, detained),
--     listed(inspection_id, code, code_number, ground_for_detention, origin),
--     inspections(inspection_id, inspection_date, detained, from_detention_list, n_deficiencies),
--     described(n_deficiencies, _listed)
-- outputs: id_totals, shared_id, outcomes_by_origin, unmatched, deficiencies, miscounted, totals, coded
-- portable: no

-- step: id_totals (view, when has_integer_ids). One row. A bitmap counts distinct integers fastest.
WITH blocks AS (
    SELECT
        count(*) AS descriptions,
        bit_count(bit_or(CAST(1 AS UBIGINT) << CAST(inspection_id & 63 AS UBIGINT))) AS inspections
    FROM {descriptions}
    GROUP BY inspection_id >> 6
)

SELECT
    sum(descriptions) AS descriptions,
    sum(inspections) AS inspections
FROM blocks;

-- step: id_totals (view, unless has_integer_ids). The same for text.
SELECT
    count(*) AS descriptions,
    count(DISTINCT inspection_id) AS inspections
FROM {descriptions};

-- step: by_origin (view). One row per inspection and file.
SELECT
    inspection_id,
    _origin AS origin,
    min(imo) AS imo,
    max(imo) AS other_imo,
    min(inspection_date) AS first_date,
    max(inspection_date) AS last_date,
    min(lower(ship_name)) AS ship_name,
    min(ship_type) AS ship_type,
    min(flag) AS flag,
    min(lower(port)) AS port
FROM {descriptions}
GROUP BY inspection_id, _origin;

-- step: shared_id (view). At most one row: an id that stands for two inspections. Rows of one file must agree
-- on the ship. Between files, whose numbering may restart, the date must agree too, or else what there is to
-- compare. Where there is nothing, a number 1 with different codes in two files gives a restart away.
WITH first_ids AS (
    SELECT
        inspection_id,
        origin,
        list_sort(list(code_number)) AS codes
    FROM {listed}
    WHERE $compares_origins AND ltrim(CAST(inspection_id AS VARCHAR), '0') IN ('', '1')
    GROUP BY inspection_id, origin
),

compared AS (
    SELECT
        inspection_id,
        min(origin) AS origin,
        max(origin) AS other_origin,
        min(imo) <> max(other_imo) AS ships_differ,
        max(last_date) - min(first_date) AS days,
        CASE
            WHEN count(*) < 2 OR NOT $compares_origins THEN FALSE
            WHEN count(first_date) > 1
                THEN max(first_date) - min(last_date) > CASE WHEN count(imo) > 1 THEN $visit_days ELSE 0 END
            WHEN greatest(count(imo), count(ship_name), count(ship_type), count(flag), count(port)) > 1
                THEN
                    min(ship_name) <> max(ship_name) OR min(ship_type) <> max(ship_type)
                    OR min(flag) <> max(flag) OR min(port) <> max(port)
            ELSE inspection_id IN (
                SELECT f.inspection_id FROM first_ids AS f
                GROUP BY f.inspection_id
                HAVING count(DISTINCT f.codes) > 1
            )
        END AS origins_differ
    FROM {by_origin}
    GROUP BY inspection_id
)

SELECT
    inspection_id,
    origin,
    other_origin
FROM compared
WHERE ships_differ OR days > $longest_days OR origins_differ
ORDER BY inspection_id
LIMIT 1;

-- step: outcomes (view, when has_repeats). One row per inspection and file.
SELECT
    _origin AS origin,
    max(detained) AS detained
FROM {descriptions}
GROUP BY inspection_id, _origin;

-- step: outcomes (view, unless has_repeats). The same, where each inspection has one description.
SELECT
    _origin AS origin,
    detained
FROM {descriptions};

-- step: outcomes_by_origin (view). One row per file that gives outcomes.
SELECT
    origin,
    count(*) AS inspections,
    count(*) FILTER (WHERE detained) AS detentions
FROM {outcomes}
WHERE detained IS NOT NULL
GROUP BY origin
ORDER BY origin;

-- step: unmatched (view). One row, for separate tables: the ids of deficiencies that are in the files of
-- inspections, and those that are not.
WITH ids AS (
    SELECT
        inspection_id,
        bool_or(list_contains($inspection_files, _origin)) AS is_matched
    FROM {descriptions}
    GROUP BY inspection_id
    HAVING bool_or(NOT list_contains($inspection_files, _origin))
)

SELECT
    count(*) FILTER (WHERE is_matched) AS matched,
    count(*) FILTER (WHERE NOT is_matched) AS unmatched,
    min(inspection_id) FILTER (WHERE NOT is_matched) AS example
FROM ids;

-- step: deficiencies. One row per deficiency. Files may overlap, so a code counts as often as in the one file
-- that lists it most.
WITH numbered AS (
    SELECT
        inspection_id,
        code,
        code_number,
        ground_for_detention,
        row_number() OVER (
            PARTITION BY inspection_id, code_number, origin ORDER BY ground_for_detention DESC
        ) AS repetition
    FROM {listed}
)

SELECT
    inspection_id,
    code,
    code_number,
    bool_or(ground_for_detention) AS ground_for_detention
FROM numbered
GROUP BY inspection_id, code, code_number, repetition;

-- step: miscounted (view). One row: the inspections whose stated number of deficiencies is not that of their
-- codes.
SELECT count(*) AS miscounted
FROM {described}
WHERE _listed > 0 AND _listed <> n_deficiencies;

-- step: totals (view). One row. Full inspections are those that are not from a list of detentions.
SELECT
    count(*) AS inspections,
    coalesce(sum(n_deficiencies), 0) AS deficiencies,
    count(*) - count(n_deficiencies) AS without_count,
    CAST(min(inspection_date) AS VARCHAR) AS first_date,
    CAST(max(inspection_date) AS VARCHAR) AS last_date,
    count(*) FILTER (WHERE from_detention_list) AS listed_detentions,
    count(detained) FILTER (WHERE NOT from_detention_list) AS full_with_outcome,
    count(*) FILTER (WHERE detained AND NOT from_detention_list) AS full_detentions
FROM {inspections};

-- step: coded. The inspections that are clean or whose deficiencies have codes, and not only a count.
SELECT *
FROM {inspections}
WHERE n_deficiencies = 0 OR inspection_id IN (SELECT d.inspection_id FROM {deficiencies} AS d);
