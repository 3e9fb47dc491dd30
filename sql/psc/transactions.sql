-- Turns inspections into transactions for the rule engine. Items are mined as numbers: detention is 0, a
-- category or code is its own number, and attributes are numbered from 100,001.
-- inputs: deficiencies(inspection_id, code_number), codes(code, code_number),
--     inspections(inspection_id, detained, from_detention_list, n_deficiencies),
--     attributes(inspection_id, dimension, value), strata(inspection_id, value, n_deficiencies),
--     names(item, name), periods(inspection_id, value)
-- outputs: with_outcome, labels, baskets, exclusive_pairs, left_only_items, size_counts, stratum_sizes,
--     stratified_baskets, stratum_baskets, stratum_periods, stratum_counts, one_period, named_items
-- portable: no

-- step: with_outcome. The inspections that can tell what leads to detention. An unknown outcome is no
-- release, and a list of detentions beside full inspections would raise every confidence.
SELECT *
FROM {inspections}
WHERE detained IS NOT NULL AND NOT ($is_mixed AND from_detention_list);

-- step: labels. One row per item.
SELECT
    code_number AS item,
    code AS label
FROM {codes}
WHERE $with_codes
UNION
SELECT
    code_number // 1000 AS item,
    left(code, 2) AS label
FROM {codes}
WHERE $with_categories
UNION
SELECT
    0 AS item,
    'detained' AS label
WHERE $with_detention
UNION
SELECT
    CAST(100000 + row_number() OVER (ORDER BY dimension, value) AS INTEGER) AS item,
    dimension || '=' || value AS label
FROM {attributes}
WHERE value IS NOT NULL
GROUP BY dimension, value;

-- step: deficiency_items (view). One row per code or category of an inspection, with repeats.
SELECT
    inspection_id AS basket,
    code_number AS item
FROM {deficiencies}
WHERE $with_codes
UNION ALL
SELECT
    inspection_id AS basket,
    code_number // 1000 AS item
FROM {deficiencies}
WHERE $with_categories;

-- step: baskets (view, unless has_traits). One row per item of an inspection.
SELECT * FROM {deficiency_items};

-- step: baskets (view, when has_traits). The same, with attributes and detention.
SELECT *
FROM {deficiency_items}
WHERE NOT $with_detention OR basket IN (SELECT i.inspection_id FROM {inspections} AS i)
UNION ALL
SELECT
    inspection_id AS basket,
    0 AS item
FROM {inspections}
WHERE $with_detention AND detained
UNION ALL
SELECT
    attributes.inspection_id AS basket,
    labels.item
FROM {attributes}
INNER JOIN {labels} ON attributes.dimension || '=' || attributes.value = labels.label;

-- step: exclusive_pairs (view). A code and its own category tell nothing about each other.
SELECT
    code AS item_a,
    left(code, 2) AS item_b
FROM {codes};

-- step: left_only_items (view). An attribute is never on the right of a rule.
SELECT label AS item
FROM {labels}
WHERE labels.item > 100000;

-- step: size_counts. One row per stratum and number of deficiencies, with the inspections that have so many.
SELECT
    coalesce(value, 'unknown') AS stratum,
    n_deficiencies,
    count(*) AS inspections
FROM {strata}
GROUP BY ALL;

-- step: stratum_sizes (view). One row per stratum, from the largest.
SELECT
    stratum,
    CAST(sum(inspections) AS BIGINT) AS n_inspections
FROM {size_counts}
GROUP BY stratum
ORDER BY n_inspections DESC, stratum ASC;

-- step: stratified_baskets. The items in order of stratum, so that reading one stratum skips the others.
SELECT
    coalesce(strata.value, 'unknown') AS stratum,
    baskets.basket,
    baskets.item
FROM {baskets}
INNER JOIN {strata} ON baskets.basket = strata.inspection_id
ORDER BY stratum, baskets.basket;

-- step: stratum_baskets (view). The items of one stratum.
SELECT
    basket,
    item
FROM {stratified_baskets}
WHERE stratum = $stratum;

-- step: stratum_periods (view). The period of each inspection of one stratum.
SELECT
    periods.inspection_id,
    periods.value
FROM {periods}
SEMI JOIN {strata}
    ON periods.inspection_id = strata.inspection_id AND coalesce(strata.value, 'unknown') = $stratum;

-- step: stratum_counts (view). The number of deficiencies of each inspection of one stratum, in the form of a
-- period.
SELECT
    inspection_id,
    CAST(n_deficiencies AS VARCHAR) AS value
FROM {strata}
WHERE coalesce(strata.value, 'unknown') = $stratum;

-- step: one_period (view). Puts all inspections in one period, to count sets in the whole.
SELECT DISTINCT
    basket AS inspection_id,
    'all' AS value
FROM {baskets};

-- step: named_items (view). One row per item, with its name where one is known.
SELECT
    labels.label AS item,
    CASE
        WHEN labels.item = 0 THEN 'outcome'
        WHEN labels.item < 100 THEN 'category'
        WHEN labels.item < 100000 THEN 'code'
        ELSE 'attribute'
    END AS kind,
    n.name,
    c.item AS category,
    c.name AS category_name
FROM {labels}
LEFT JOIN {names} AS n ON labels.label = n.item
LEFT JOIN {names} AS c ON left(labels.label, 2) = c.item AND labels.item BETWEEN 1 AND 99999
ORDER BY labels.label;
