-- Gathers what a store holds about some ships. The two macros that it calls are in `sql/macros/`.
-- inputs: all_inspections(inspection_id, inspection_date), all_deficiencies(inspection_id, code),
--     all_sets(items, count)
-- outputs: identities, timeline, partner_counts, partners, inspections, kinds, top_timeline, top_partners,
--     top_identities, top_inspections
-- portable: no

-- step: identities. One row per hull that was found.
SELECT * EXCLUDE (is_shared) FROM _vessel_identities(CAST($terms AS VARCHAR[]));

-- step: timeline. One row per thing that happened to those ships in the period.
SELECT * FROM _vessel_timeline(CAST($terms AS VARCHAR[]))
WHERE
    coalesce(end_ts >= CAST($start_ts AS TIMESTAMP), TRUE)
    AND coalesce(start_ts < CAST($end_ts AS TIMESTAMP), TRUE);

-- step: shared_instances (view, when all_sets). One row per ship, partner and recurring set of both.
SELECT
    identities.vessel_id,
    unnest(all_sets.items) AS partner_id,
    all_sets.count AS instances
FROM {all_sets}
INNER JOIN {identities} ON list_contains(all_sets.items, identities.vessel_id);

-- step: shared_instances (view, unless all_sets). No row.
SELECT
    vessel_id,
    vessel_id AS partner_id,
    CAST(0 AS BIGINT) AS instances
FROM {identities}
WHERE FALSE;

-- step: partner_counts. One row per ship and partner, with what they shared.
WITH company AS (
    SELECT
        vessel_id,
        unnest(partners) AS partner_id,
        kind,
        is_lead
    FROM {timeline}
    UNION ALL BY NAME
    SELECT * FROM {shared_instances}
)

SELECT
    vessel_id,
    partner_id,
    count(*) FILTER (is_lead) AS leads,
    count(*) FILTER (kind = 'encounter') AS encounters,
    count(*) FILTER (kind IN ('flock', 'convoy')) AS groups,
    coalesce(max(instances), 0) AS instances
FROM company
WHERE vessel_id <> partner_id
GROUP BY vessel_id, partner_id;

-- step: partners. The same with the partners' names, the closest partners first.
WITH names AS (
    SELECT
        vessel_id,
        first(name ORDER BY last_ts DESC, name ASC) AS name
    FROM _vessel_identities(CAST($partner_ids AS VARCHAR[]))
    GROUP BY vessel_id
)

SELECT
    partner_counts.*,
    names.name
FROM {partner_counts}
LEFT JOIN names ON partner_counts.partner_id = names.vessel_id
ORDER BY
    partner_counts.leads DESC, partner_counts.encounters DESC, partner_counts.groups DESC,
    partner_counts.instances DESC, partner_counts.vessel_id ASC, partner_counts.partner_id ASC;

-- step: inspections (when all_inspections). One row per inspection of those ships, with its deficiency codes.
WITH inspected AS (
    SELECT source_id AS inspection_id FROM {timeline}
    WHERE kind = 'inspection'
),

found AS (
    SELECT
        inspection_id,
        list(code ORDER BY code) AS deficiency_codes
    FROM {all_deficiencies}
    WHERE inspection_id IN (SELECT inspection_id FROM inspected)
    GROUP BY inspection_id
)

SELECT
    all_inspections.*,
    found.deficiency_codes
FROM {all_inspections}
LEFT JOIN found ON all_inspections.inspection_id = found.inspection_id
WHERE all_inspections.inspection_id IN (SELECT inspection_id FROM inspected)
ORDER BY all_inspections.inspection_date, all_inspections.inspection_id;

-- step: kinds (view). One row per kind of entry in the timeline.
SELECT
    kind,
    source_table,
    count(*) AS entries,
    count(*) FILTER (is_lead) AS leads
FROM {timeline}
GROUP BY kind, source_table
ORDER BY entries DESC, kind ASC;

-- step: top_identities (view).
SELECT
    vessel_id AS "Ship",
    name,
    imo AS "IMO number",
    ship_type,
    call_sign,
    first_ts AS "First heard (UTC)",
    last_ts AS "Last heard (UTC)"
FROM {identities}
ORDER BY vessel_id, first_ts, name, ship_type
LIMIT $top;

-- step: top_timeline (view). If not all fit, the leads and the latest of the rest.
SELECT
    vessel_id AS "Ship",
    start_ts,
    CASE WHEN kind <> 'inspection' THEN CAST(epoch(end_ts - start_ts) AS BIGINT) END AS duration_s,
    kind || CASE WHEN is_lead THEN ' (lead)' ELSE '' END AS "What",
    description AS "Details"
FROM {timeline}
QUALIFY
    row_number() OVER (
        ORDER BY is_lead IS TRUE DESC, start_ts DESC, vessel_id ASC, kind ASC, source_id ASC
    ) <= $top
ORDER BY vessel_id, start_ts, end_ts, kind, source_id;

-- step: top_partners (view).
SELECT
    vessel_id AS "Ship",
    ship_label(partner_id, name) AS "Partner",
    encounters,
    leads,
    groups,
    instances AS "Times in one cell and slot"
FROM {partners}
ORDER BY leads DESC, encounters DESC, partners.groups DESC, instances DESC, vessel_id ASC, partner_id ASC
LIMIT least($top, 10);

-- step: top_inspections (view, when all_inspections). The latest first.
SELECT
    inspection_date AS "Date",
    imo AS "IMO number",
    port,
    detained,
    deficiency_codes
FROM {inspections}
ORDER BY inspection_date DESC, inspection_id ASC
LIMIT $top;
