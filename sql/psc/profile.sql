-- Computes the PSC paper's six indicators for each group of inspections, and its table of categories.
-- inputs: grouped(dimension, value, n_deficiencies, detained, from_detention_list),
--     deficiencies(code_number), names(item, name)
-- outputs: profile, category_profile, printed_profile, printed_categories, totals
-- portable: no

-- step: sums. One row per group. Where a list of detentions is mixed with full inspections, only the full
-- inspections count towards the detention figures.
WITH alike AS (
    SELECT
        dimension,
        value,
        n_deficiencies AS n,
        detained,
        from_detention_list,
        count(*) AS inspections
    FROM {grouped}
    GROUP BY ALL
),

marked AS (
    SELECT
        *,
        detained IS NOT NULL AND NOT ($is_mixed AND from_detention_list) AS has_outcome
    FROM alike
)

SELECT
    dimension,
    coalesce(value, 'unknown') AS value,
    CAST(sum(inspections) AS BIGINT) AS n_inspections,
    sum(inspections) FILTER (WHERE n IS NOT NULL) AS with_count,
    sum(inspections * CAST(n > 0 AS INTEGER)) AS with_deficiencies,
    CAST(sum(inspections * n) AS BIGINT) AS deficiencies,
    sum(inspections * n * n) AS squares,
    sum(inspections) FILTER (WHERE has_outcome) AS with_outcome,
    CAST(sum(inspections * CAST(detained AS INTEGER)) FILTER (WHERE has_outcome) AS BIGINT) AS detentions,
    sum(inspections * n) FILTER (WHERE NOT ($is_mixed AND from_detention_list)) AS full_deficiencies,
    sum(inspections * n) FILTER (WHERE has_outcome AND detained)
    / sum(inspections) FILTER (WHERE has_outcome AND detained AND n IS NOT NULL) AS ave_def_detained,
    CAST(sum(inspections * CAST(from_detention_list AS INTEGER)) AS BIGINT) AS listed_detentions
FROM marked
GROUP BY dimension, coalesce(value, 'unknown');

-- step: profile. One row per group, with 95% intervals on the rates.
WITH widened AS (
    SELECT
        *,
        -- Counts vary at least as much as Poisson's, and mostly several times more. This widens its interval.
        z_95() * z_95() * greatest(
            (with_count * squares - CAST(deficiencies AS HUGEINT) * deficiencies)
            / nullif((with_count - 1) * deficiencies, 0),
            1
        ) AS spread
    FROM {sums}
)

SELECT
    dimension,
    value,
    n_inspections AS inspections,
    100 * n_inspections / sum(n_inspections) OVER whole AS stp,
    100 * deficiencies / nullif(sum(deficiencies) OVER whole, 0) AS def,
    100 * detentions / nullif(sum(detentions) OVER whole, 0) AS det,
    deficiencies / with_count AS ave_def,
    detentions / with_outcome AS ave_det,
    full_deficiencies / nullif(detentions, 0) AS def_per_det,
    deficiencies,
    detentions,
    pow(sqrt(deficiencies + spread / 4) - sqrt(spread / 4), 2) / with_count AS ave_def_low,
    pow(sqrt(deficiencies + spread / 4) + sqrt(spread / 4), 2) / with_count AS ave_def_high,
    wilson_low(detentions, with_outcome) AS ave_det_low,
    wilson_high(detentions, with_outcome) AS ave_det_high,
    with_deficiencies / with_count AS deficiency_rate,
    wilson_low(with_deficiencies, with_count) AS deficiency_rate_low,
    wilson_high(with_deficiencies, with_count) AS deficiency_rate_high,
    row_number() OVER (
        ORDER BY
            list_position($dimensions, dimension) ASC,
            value = 'unknown' ASC,
            CASE WHEN list_contains($ordered, dimension) THEN (band_start(value), value) END ASC,
            n_inspections DESC,
            value ASC
    ) AS position,
    ave_def_detained,
    listed_detentions
FROM widened
WINDOW whole AS (PARTITION BY dimension)
ORDER BY position;

-- step: category_profile. One row per category, with its number of codes, as in the paper's Table 4.
WITH by_code AS (
    SELECT
        printf('%02d', code_number // 1000) AS category,
        count(*) AS deficiencies
    FROM {deficiencies}
    GROUP BY code_number
),

found AS (
    SELECT
        category,
        count(*) AS codes,
        CAST(sum(deficiencies) AS BIGINT) AS deficiencies
    FROM by_code
    GROUP BY category
),

paper AS (
    SELECT
        unnest($paper_categories) AS category,
        CAST(unnest($paper_codes) AS BIGINT) AS codes
)

SELECT
    coalesce(found.category, paper.category) AS category,
    names.name,
    coalesce(found.codes, 0) AS codes,
    paper.codes AS paper_codes,
    coalesce(found.deficiencies, 0) AS deficiencies,
    100 * coalesce(found.deficiencies, 0) / sum(found.deficiencies) OVER () AS def
FROM found
FULL JOIN paper ON found.category = paper.category
LEFT JOIN {names} ON coalesce(found.category, paper.category) = names.item
QUALIFY count(found.category) OVER () > 0
ORDER BY category;

-- step: printed_profile. The first groups of each dimension, for the printout.
SELECT
    replace(dimension, '_', ' ') AS "By",
    value AS "Group",
    inspections,
    round(stp, 1) AS "% of all",
    round(def, 1) AS "% of deficiencies",
    round(det, 1) AS "% of detentions",
    printf('%.2f (%.2f to %.2f)', ave_def, ave_def_low, ave_def_high) AS "Deficiencies each",
    printf('%.1f%% (%.1f to %.1f)', 100 * ave_det, 100 * ave_det_low, 100 * ave_det_high) AS "Detention rate",
    ave_def_detained AS "Each if detained",
    def_per_det AS "Def/Det"
FROM {profile}
QUALIFY
    row_number() OVER (PARTITION BY dimension ORDER BY position)
    <= CASE WHEN list_contains($shown_whole, dimension) THEN $most_groups ELSE $few_groups END
ORDER BY position;

-- step: totals (view). One row, for the summary: the total, or in mixed data that of the full inspections.
SELECT
    ave_def,
    ave_def_detained,
    def_per_det,
    position > 1 AS is_of_full_inspections,
    count(*) OVER () - (SELECT count(*) FROM {printed_profile}) AS hidden_groups
FROM {profile}
ORDER BY ($is_mixed AND dimension = 'source' AND value = 'full inspections') DESC, position ASC
LIMIT 1;

-- step: printed_categories (view). For the printout.
SELECT
    concat_ws(' ', category, name) AS "Category",
    codes AS "Codes found",
    paper_codes AS "Codes in the PSC paper",
    deficiencies,
    round(def, 1) AS "% of deficiencies"
FROM {category_profile}
ORDER BY category;
