-- One row a group of inspections, with the paper's six indicators and 95% intervals on the rates.
-- Detention rates count only the inspections whose outcome is known.
WITH counted AS (
    SELECT
        inspection_id,
        count(*) AS deficiencies
    FROM found_codes
    GROUP BY inspection_id
),

grouped AS (
    SELECT
        v.dimension,
        coalesce(v.value, 'unknown') AS value,
        count(*) AS inspections,
        CAST(coalesce(sum(c.deficiencies), 0) AS BIGINT) AS deficiencies,
        coalesce(sum(c.deficiencies * c.deficiencies), 0) AS squares,
        count(c.deficiencies) AS with_deficiencies,
        count(i.detained) AS with_outcome,
        sum(CAST(i.detained AS INTEGER)) AS detentions
    FROM inspection_values AS v
    INNER JOIN inspections AS i ON v.inspection_id = i.inspection_id
    LEFT JOIN counted AS c ON v.inspection_id = c.inspection_id
    GROUP BY ALL
),

indicators AS (
    SELECT
        *,
        100 * inspections / sum(inspections) OVER whole AS stp,
        100 * deficiencies / nullif(sum(deficiencies) OVER whole, 0) AS def,
        100 * detentions / nullif(sum(detentions) OVER whole, 0) AS det,
        deficiencies / inspections AS ave_def,
        -- Counts vary at least as much as Poisson's, and mostly several times more. This widens its interval.
        $z * $z * greatest(
            (inspections * squares - deficiencies * deficiencies)
            / nullif((inspections - 1) * deficiencies, 0),
            1
        ) AS spread
    FROM grouped
    WINDOW whole AS (PARTITION BY dimension)
)

SELECT
    g.dimension,
    g.value,
    g.inspections,
    g.stp,
    g.def,
    g.det,
    g.ave_def,
    g.detentions / g.with_outcome AS ave_det,
    g.deficiencies / nullif(g.detentions, 0) AS def_per_det,
    g.deficiencies,
    CAST(g.detentions AS BIGINT) AS detentions,
    g.with_outcome,
    g.with_deficiencies,
    pow(sqrt(g.deficiencies + g.spread / 4) - sqrt(g.spread / 4), 2) / g.inspections AS ave_def_low,
    pow(sqrt(g.deficiencies + g.spread / 4) + sqrt(g.spread / 4), 2) / g.inspections AS ave_def_high,
    row_number() OVER (
        ORDER BY
            list_position($dimensions, g.dimension) ASC, g.value = 'unknown' ASC,
            b.band_start ASC, g.inspections DESC, g.value ASC
    ) AS position
FROM indicators AS g
LEFT JOIN bands AS b ON g.dimension = b.dimension AND g.value = b.value
