-- Gathers what ships say of themselves into one row per hull.
-- inputs: given(ship, ts, lon, lat, name, imo, call_sign, ship_type, length, draught, destination,
--     station_type), ships(ship, vessel_id), ship_totals(ship, first_ts, last_ts), earlier
-- outputs: sightings, hulls, latest, vessels, totals
-- portable: no

-- step: heard (view, when needs_scan). One row per ship and spelling of the details that the input has, with
-- when it was first and last heard so.
SELECT
    COLUMNS($grouped),
    min(ts) AS first_ts,
    max(ts) AS last_ts
FROM {given}
WHERE
    ship IS NOT NULL
    AND (ts IS NULL OR ts BETWEEN $earliest AND TIMESTAMP '9999-12-31')
    AND may_be_in_period(ts, $has_period, $start_ts, $end_ts)
    AND may_be_in_box(lon, lat, $has_box, $west_deg, $south_deg, $east_deg, $north_deg)
GROUP BY ALL;

-- step: heard (view, unless needs_scan). The same, for an input that has no details and no rejects.
SELECT
    ship,
    first_ts,
    last_ts
FROM {ship_totals};

-- step: spellings (view). With an empty column for each detail that the input lacks.
SELECT * FROM {heard}
UNION ALL BY NAME
SELECT * FROM {given}
WHERE FALSE;

-- step: sightings (view). The same, tidied, which is done once per spelling and not once per row.
WITH coded AS (
    SELECT
        *,
        try_cast(replace(ship_type, ',', '.') AS DOUBLE) AS type_code
    FROM {spellings}
)

SELECT
    CASE
        WHEN $is_numbered THEN ship_number_text(try_cast(ship AS BIGINT), $is_mmsi)
        ELSE CAST(ship AS VARCHAR)
    END AS vessel_id,
    parse_ais_text(name) AS name,
    parse_imo(imo) AS imo,
    parse_ais_text(call_sign) AS call_sign,
    CASE
        WHEN type_code >= 1 THEN coalesce(list_extract($type_names, try_cast(type_code AS INTEGER)), 'Other')
        ELSE parse_ais_text(ship_type)
    END AS ship_type,
    CASE WHEN length > 0 AND length < 1022 THEN length END AS length_m,
    draught_in_m(draught) AS draught_m,
    parse_ais_text(destination) AS destination,
    station_type,
    first_ts,
    last_ts
FROM coded;

-- step: every_sighting (view, when earlier). With those of earlier loads, which may lack some columns.
SELECT * FROM {sightings}
UNION ALL BY NAME
SELECT * FROM {earlier};

-- step: every_sighting (view, unless earlier).
SELECT * FROM {sightings};

-- step: hulls (view). One row per hull that has used an id, with its latest details and its dates. A hull is
-- known by its IMO number, or without one by its name. Rows that give neither only stretch the id's first and
-- last dates.
WITH said AS MATERIALIZED (
    SELECT
        *,
        coalesce(last_ts, TIMESTAMP '0001-01-01') AS heard_ts
    FROM {every_sighting}
),

keyed AS (
    SELECT
        *,
        coalesce(
            imo,
            CASE WHEN name IS NOT NULL THEN min(imo) OVER (PARTITION BY vessel_id, upper(name)) END,
            'named ' || upper(name)
        ) AS hull
    FROM said
),

merged AS (
    SELECT
        vessel_id,
        hull,
        arg_max(name, (heard_ts, name)) AS name,
        min(imo) AS imo,
        arg_max(call_sign, (heard_ts, call_sign)) AS call_sign,
        arg_max(ship_type, (heard_ts, ship_type)) AS ship_type,
        arg_max(length_m, (heard_ts, length_m)) AS length_m,
        arg_max(draught_m, (heard_ts, draught_m)) AS draught_m,
        arg_max(destination, (heard_ts, destination)) AS destination,
        CASE WHEN count(station_type) = count(*) THEN min(station_type) END AS station_type,
        min(first_ts) AS first_ts,
        max(last_ts) AS last_ts
    FROM keyed
    GROUP BY vessel_id, hull
),

named AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY vessel_id ORDER BY first_ts ASC, hull ASC) = 1 AS is_first,
        row_number() OVER (PARTITION BY vessel_id ORDER BY last_ts DESC, hull DESC) = 1 AS is_latest
    FROM merged
    WHERE hull IS NOT NULL
),

nameless AS (
    SELECT *
    FROM merged
    WHERE hull IS NULL
)

SELECT
    coalesce(named.vessel_id, nameless.vessel_id) AS vessel_id,
    named.name,
    named.imo,
    coalesce(named.ship_type, nameless.ship_type) AS ship_type,
    coalesce(named.call_sign, nameless.call_sign) AS call_sign,
    least(named.first_ts, CASE WHEN coalesce(named.is_first, TRUE) THEN nameless.first_ts END) AS first_ts,
    greatest(named.last_ts, CASE WHEN coalesce(named.is_latest, TRUE) THEN nameless.last_ts END) AS last_ts,
    coalesce(named.is_latest, TRUE) AS is_latest,
    coalesce(named.length_m, nameless.length_m) AS length_m,
    coalesce(named.draught_m, nameless.draught_m) AS draught_m,
    coalesce(named.destination, nameless.destination) AS destination,
    coalesce(named.station_type, nameless.station_type) AS station_type,
    is_valid_imo(named.imo) AS is_imo_valid
FROM named
FULL JOIN nameless ON named.vessel_id = nameless.vessel_id
ORDER BY vessel_id, first_ts, imo, name;

-- step: latest (view, when has_details). One row per id, with the details of its latest hull.
SELECT * FROM {hulls}
WHERE is_latest;

-- step: latest (view, unless has_details). No row.
SELECT
    CAST(NULL AS VARCHAR) AS vessel_id,
    CAST(NULL AS VARCHAR) AS name,
    CAST(NULL AS VARCHAR) AS imo,
    CAST(NULL AS VARCHAR) AS ship_type,
    CAST(NULL AS DOUBLE) AS length_m,
    CAST(NULL AS VARCHAR) AS station_type
WHERE FALSE;

-- step: vessels (view). One row per ship that has a position.
SELECT
    ships.ship,
    ships.vessel_id,
    latest.name,
    latest.imo,
    latest.ship_type,
    latest.length_m,
    latest.station_type
FROM {ships}
LEFT JOIN {latest} ON ships.vessel_id = latest.vessel_id;

-- step: totals (view). One row: the ids that several hulls have used, and the IMO numbers that cannot be
-- right.
SELECT
    count(DISTINCT vessel_id) FILTER (WHERE NOT is_latest) AS n_reused_ids,
    count(DISTINCT imo) FILTER (WHERE NOT is_imo_valid) AS n_invalid_imos
FROM {hulls};
