-- Gives the tables that `load psc` stores. The inspections and deficiencies include those of earlier loads.
-- inputs: inspections(inspection_id, imo, imo_is_valid),
--     deficiencies(inspection_id, code, ground_for_detention), codes(code), names(item, name, is_listed),
--     rejects(reason, file, row_number, row_text), earlier_codes(code, name),
--     earlier_categories(category, name), earlier_rejects(reason, file, row_number, row_text)
-- outputs: stored_inspections, stored_deficiencies, stored_codes, stored_categories, stored_ship_types,
--     stored_rejects, invalid_imos, top_codes
-- portable: no

-- step: all_names (view, when has_earlier). One row per code or category. Only `--codes` replaces a stored
-- name.
WITH earlier AS (
    SELECT
        code AS item,
        name
    FROM {earlier_codes}
    UNION ALL
    SELECT
        category AS item,
        name
    FROM {earlier_categories}
)

SELECT
    coalesce(names.item, earlier.item) AS item,
    CASE WHEN names.is_listed THEN names.name ELSE coalesce(earlier.name, names.name) END AS name
FROM {names}
FULL JOIN earlier ON names.item = earlier.item;

-- step: all_names (view, unless has_earlier). Those of this load.
SELECT * FROM {names};

-- step: all_rejects (view, when has_earlier). Loading a file again adds no reject.
SELECT * FROM {earlier_rejects}
UNION
SELECT * FROM {rejects};

-- step: all_rejects (view, unless has_earlier). Those of this load.
SELECT * FROM {rejects};

-- step: stored_inspections (view). One row per inspection. Ids that are numbers come in the order of numbers.
SELECT i.* REPLACE (CAST(i.inspection_id AS VARCHAR) AS inspection_id)
FROM {inspections} AS i
ORDER BY CASE WHEN $has_text_ids THEN length(CAST(i.inspection_id AS VARCHAR)) END, i.inspection_id;

-- step: stored_deficiencies (view). One row per deficiency. A code that an inspection lists twice has two.
WITH in_order AS (
    SELECT
        inspection_id,
        code,
        ground_for_detention
    FROM {deficiencies}
    ORDER BY
        CASE WHEN $has_text_ids THEN length(CAST(inspection_id AS VARCHAR)) END,
        inspection_id, code, ground_for_detention
)

SELECT
    CAST(d.inspection_id AS VARCHAR) AS inspection_id,
    d.code,
    left(d.code, 2) AS category,
    d.ground_for_detention
FROM in_order AS d;

-- step: stored_codes. One row per code that was found or has a name.
WITH known AS (
    SELECT code FROM {codes}
    UNION
    SELECT item AS code FROM {all_names}
    WHERE length(item) = 5
)

SELECT
    known.code,
    n.name,
    left(known.code, 2) AS category,
    c.name AS category_name
FROM known
LEFT JOIN {all_names} AS n ON known.code = n.item
LEFT JOIN {all_names} AS c ON left(known.code, 2) = c.item
ORDER BY known.code;

-- step: stored_categories. One row per category that has a name.
SELECT
    item AS category,
    name
FROM {all_names}
WHERE length(item) = 2
ORDER BY item;

-- step: stored_ship_types (view). One row per ship type of the PSC paper's Table 1.
SELECT
    unnest($type_codes) AS ship_type_code,
    unnest($type_names) AS ship_type;

-- step: stored_rejects. One row per rejected row, in the order of the files.
SELECT
    reason,
    file,
    row_number,
    row_text
FROM {all_rejects}
ORDER BY file, row_number, row_text;

-- step: invalid_imos (view). One row: the inspections whose IMO number has a wrong check digit.
SELECT
    count(*) AS invalid_imos,
    min(imo) AS invalid_imo_example
FROM {inspections}
WHERE NOT imo_is_valid;

-- step: top_codes. The commonest codes, for the printout.
WITH counted AS (
    SELECT
        code,
        count(*) AS deficiencies
    FROM {deficiencies}
    GROUP BY code
)

SELECT
    c.code,
    c.name,
    c.category_name AS category,
    counted.deficiencies
FROM counted
INNER JOIN {stored_codes} AS c ON counted.code = c.code
ORDER BY counted.deficiencies DESC, c.code ASC
LIMIT 10;
