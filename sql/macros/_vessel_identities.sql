-- Serves `vessel_timeline` and the `vessel` command: one row per hull that a list of ids, IMO numbers or
-- names finds. `is_shared` marks a hull whose id was also used by one that was not found.
CREATE OR REPLACE MACRO _vessel_identities(terms) AS TABLE
    WITH sources AS (
        SELECT
            0 AS preference,
            cast(NULL AS varchar) AS vessel_id,
            cast(NULL AS varchar) AS name,
            cast(NULL AS varchar) AS imo,
            cast(NULL AS varchar) AS ship_type,
            cast(NULL AS varchar) AS call_sign,
            cast(NULL AS timestamp) AS first_ts,
            cast(NULL AS timestamp) AS last_ts
        WHERE FALSE
        -- optional
        UNION ALL BY NAME
        SELECT
            1 AS preference,
            *
        FROM ais.vessels
        -- optional
        UNION ALL BY NAME
        SELECT
            2 AS preference,
            *
        FROM trips.vessels
        -- optional
        UNION ALL BY NAME
        SELECT
            3 AS preference,
            *
        FROM cooccur.ships
        -- optional
        UNION ALL BY NAME
        SELECT DISTINCT
            4 AS preference,
            unnest([encounters.vessel_a, encounters.vessel_b]) AS vessel_id,
            unnest([encounters.name_a, encounters.name_b]) AS name
        FROM encounters.encounters
        -- optional
        UNION ALL BY NAME
        SELECT DISTINCT
            5 AS preference,
            gaps.vessel_id,
            gaps.name
        FROM events.gaps
        -- optional
        UNION ALL BY NAME
        SELECT DISTINCT
            6 AS preference,
            loitering.vessel_id,
            loitering.name
        FROM events.loitering
        -- optional
        UNION ALL BY NAME
        SELECT DISTINCT
            7 AS preference,
            zone_visits.vessel_id,
            zone_visits.name
        FROM events.zone_visits
        -- optional
        UNION ALL BY NAME
        SELECT DISTINCT
            8 AS preference,
            group_members.vessel_id
        FROM clusters.group_members
        -- optional
        UNION ALL BY NAME
        SELECT DISTINCT
            9 AS preference,
            'IMO ' || _imo_number(inspections.imo) AS vessel_id,
            inspections.ship_name AS name,
            cast(_imo_number(inspections.imo) AS varchar) AS imo,
            inspections.ship_type
        FROM psc.inspections
        WHERE _imo_number(inspections.imo) IS NOT NULL
        -- end
    ),

    sought AS (
        SELECT
            term,
            unnest(term_keys(term)) AS search_key
        FROM (SELECT unnest(terms) AS term) AS typed
    ),

    hulls AS (
        SELECT
            preference,
            vessel_id,
            name,
            imo,
            ship_type,
            call_sign,
            first_ts,
            last_ts,
            count(*) OVER (PARTITION BY vessel_id, preference) AS hulls_of_id
        FROM sources
        QUALIFY preference = min(preference) OVER (PARTITION BY vessel_id)
    ),

    found AS (
        SELECT
            keyed.* EXCLUDE (search_key),
            list(DISTINCT sought.term) AS found_by
        FROM (
            SELECT
                *,
                unnest(ship_keys(vessel_id, imo, name)) AS search_key
            FROM hulls
        ) AS keyed
        INNER JOIN sought ON keyed.search_key = sought.search_key
        GROUP BY ALL
    )

    SELECT
        * EXCLUDE (preference, hulls_of_id),
        count(*) OVER (PARTITION BY vessel_id) < hulls_of_id AS is_shared
    FROM found
    -- A ship that only inspections know is listed unless AIS has its IMO number too.
    WHERE
        preference < 9
        OR _imo_number(imo) NOT IN (
            SELECT coalesce(_imo_number(in_ais.imo), 0) FROM found AS in_ais
            WHERE in_ais.preference < 9
        )
    ORDER BY vessel_id, first_ts, name, ship_type
