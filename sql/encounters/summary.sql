-- The figures and the top rows that `encounters` prints.
-- inputs: encounters(encounter_id, vessel_a, vessel_b, name_a, name_b, start_ts, duration_s, lon, lat,
--     median_distance_m, median_speed_kn, port_distance_m, context, is_lead)
-- outputs: leads_first, totals, contexts, top_encounters
-- portable: no

-- step: leads_first (view). The table as it is stored.
SELECT * FROM {encounters}
ORDER BY is_lead DESC, encounter_id ASC;

-- step: totals (view). One row.
SELECT
    count(*) AS encounters,
    count(DISTINCT [vessel_a, vessel_b]) AS pairs,
    count(*) FILTER (is_lead) AS leads
FROM {encounters};

-- step: contexts (view). One row per explanation.
SELECT
    context,
    count(*) AS encounters
FROM {encounters}
WHERE NOT is_lead
GROUP BY context
ORDER BY count(*) DESC, context ASC;

-- step: top_encounters (view). The leads first, and the longest among them.
SELECT
    ship_label(vessel_a, name_a) AS "Ship",
    ship_label(vessel_b, name_b) AS "Other ship",
    start_ts,
    duration_s,
    lat,
    lon,
    round(median_distance_m) AS "Apart (m)",
    round(median_speed_kn, 1) AS "Knots",
    round(port_distance_m / 1000) AS "To port (km)",
    coalesce(context, 'none: a lead') AS "Explanation"
FROM {encounters}
ORDER BY is_lead DESC, duration_s DESC, encounter_id ASC
LIMIT 10;
