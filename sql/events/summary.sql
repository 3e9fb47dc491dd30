-- The figures and the top rows that `events` prints.
-- inputs: gaps(gap_id, vessel_id, name, start_ts, duration_s, start_lon, start_lat, distance_m,
--     context, is_lead),
--     loitering(loitering_id, vessel_id, name, start_ts, duration_s, lon, lat),
--     zone_visits(visit_id, zone, vessel_id, name, start_ts, duration_s, slow_s),
--     fixes(segment_s)
-- outputs: gap_places, gap_contexts, longest_silence, visit_totals, top_gaps, top_loitering, top_visits
-- portable: no

-- step: gap_places (view). Both ends of each gap, by which an area selects it.
SELECT
    gap_id,
    unnest([start_lon, end_lon]) AS lon,
    unnest([start_lat, end_lat]) AS lat
FROM {gaps};

-- step: gap_contexts (view). One row per explanation, with NULL for the leads.
SELECT
    context,
    count(*) AS gaps
FROM {gaps}
GROUP BY context
ORDER BY gaps DESC, context ASC;

-- step: longest_silence (view). One row.
SELECT max(segment_s) AS longest_silence_s FROM {fixes};

-- step: visit_totals (view). One row.
SELECT
    count(*) AS visits,
    count(DISTINCT vessel_id) AS visiting_ships,
    count(DISTINCT zone) AS visited_zones
FROM {zone_visits};

-- step: top_gaps (view). The leads first, and the longest among them.
SELECT
    ship_label(vessel_id, name) AS "Ship",
    start_ts,
    duration_s,
    start_lat AS lat,
    start_lon AS lon,
    round(distance_m / 1000, 1) AS "Moved (km)",
    coalesce(context, 'none: a lead') AS "Explanation"
FROM {gaps}
ORDER BY is_lead DESC, duration_s DESC, gap_id ASC
LIMIT 10;

-- step: top_loitering (view). The longest.
SELECT
    ship_label(vessel_id, name) AS "Ship",
    start_ts,
    duration_s,
    lat,
    lon
FROM {loitering}
ORDER BY duration_s DESC, loitering_id ASC
LIMIT 5;

-- step: top_visits (view). Those with the most time at slow speed.
SELECT
    zone AS "Zone",
    ship_label(vessel_id, name) AS "Ship",
    start_ts,
    duration_s,
    round(slow_s / 3600, 1) AS "Slow hours"
FROM {zone_visits}
ORDER BY slow_s DESC, duration_s DESC, visit_id ASC
LIMIT 10;
