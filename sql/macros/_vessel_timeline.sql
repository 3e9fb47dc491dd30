-- Serves `vessel_timeline` and the `vessel` command: the timeline of a list of ids, IMO numbers or names.
CREATE OR REPLACE MACRO _vessel_timeline(terms) AS TABLE
    WITH hulls AS MATERIALIZED (FROM _vessel_identities(terms)),

    entries AS (
        SELECT
            cast(NULL AS varchar) AS vessel_id,
            cast(NULL AS varchar) AS kind,
            cast(NULL AS timestamp) AS start_ts,
            cast(NULL AS timestamp) AS end_ts,
            cast(NULL AS varchar) AS description,
            cast(NULL AS boolean) AS is_lead,
            cast(NULL AS varchar[]) AS partners,
            cast(NULL AS double) AS lon,
            cast(NULL AS double) AS lat,
            cast(NULL AS varchar) AS source_table,
            cast(NULL AS varchar) AS source_id
        WHERE FALSE
        -- optional
        UNION ALL BY NAME
        SELECT
            port_calls.vessel_id,
            'port call' AS kind,
            port_calls.start_ts,
            port_calls.end_ts,
            'At ' || port_calls.port AS description,
            'trips.port_calls' AS source_table
        FROM trips.port_calls
        WHERE port_calls.vessel_id IN (SELECT vessel_id FROM hulls)
        -- optional
        UNION ALL BY NAME
        SELECT
            trips.vessel_id,
            'trip' AS kind,
            trips.start_ts,
            trips.end_ts,
            format(
                'From {} to {}, {:.1f} km',
                coalesce(trips.origin, 'sea'), coalesce(trips.destination, 'sea'), trips.distance_m / 1000
            ) AS description,
            'trips.trips' AS source_table,
            trips.trip_id AS source_id
        FROM trips.trips
        WHERE trips.vessel_id IN (SELECT vessel_id FROM hulls)
        -- optional
        UNION ALL BY NAME
        SELECT
            gaps.vessel_id,
            'gap' AS kind,
            gaps.start_ts,
            gaps.end_ts,
            format('Silent, and next heard {:.1f} km away', gaps.distance_m / 1000)
            || coalesce(' (' || gaps.context || ')', '') AS description,
            gaps.is_lead,
            gaps.start_lon AS lon,
            gaps.start_lat AS lat,
            'events.gaps' AS source_table,
            gaps.gap_id AS source_id
        FROM events.gaps
        WHERE gaps.vessel_id IN (SELECT vessel_id FROM hulls)
        -- optional
        UNION ALL BY NAME
        SELECT
            loitering.vessel_id,
            'loitering' AS kind,
            loitering.start_ts,
            loitering.end_ts,
            'Slow, far from shore' AS description,
            loitering.lon,
            loitering.lat,
            'events.loitering' AS source_table,
            loitering.loitering_id AS source_id
        FROM events.loitering
        WHERE loitering.vessel_id IN (SELECT vessel_id FROM hulls)
        -- optional
        UNION ALL BY NAME
        SELECT
            zone_visits.vessel_id,
            'zone visit' AS kind,
            zone_visits.start_ts,
            zone_visits.end_ts,
            format('In {}, {:.1f} h of it at slow speed', zone_visits.zone, zone_visits.slow_s / 3600)
                AS description,
            zone_visits.lon,
            zone_visits.lat,
            'events.zone_visits' AS source_table,
            zone_visits.visit_id AS source_id
        FROM events.zone_visits
        WHERE zone_visits.vessel_id IN (SELECT vessel_id FROM hulls)
        -- optional
        UNION ALL BY NAME
        SELECT
            vessel_id,
            'encounter' AS kind,
            start_ts,
            end_ts,
            'With ' || ship_label(partner, partner_name) || coalesce(' (' || context || ')', '')
                AS description,
            is_lead,
            [partner] AS partners,
            lon,
            lat,
            'encounters.encounters' AS source_table,
            encounter_id AS source_id
        FROM (
            SELECT
                *,
                unnest([encounters.vessel_a, encounters.vessel_b]) AS vessel_id,
                unnest([encounters.vessel_b, encounters.vessel_a]) AS partner,
                unnest([encounters.name_b, encounters.name_a]) AS partner_name
            FROM encounters.encounters
            -- Version 0.1 stored neither of these columns.
            UNION ALL BY NAME
            SELECT
                cast(NULL AS varchar) AS context,
                cast(NULL AS boolean) AS is_lead
        ) AS sides
        WHERE vessel_id IN (SELECT vessel_id FROM hulls)
        -- optional
        UNION ALL BY NAME
        SELECT
            group_members.vessel_id,
            CASE WHEN groups.kind IN ('clique', 'flock') THEN 'flock' ELSE 'convoy' END AS kind,
            groups.start_ts,
            groups.end_ts,
            format('One of {} ships, for {:.1f} km', groups.size, groups.distance_m / 1000) AS description,
            list_filter(groups.members, lambda member: member <> group_members.vessel_id) AS partners,
            groups.lon,
            groups.lat,
            'clusters.groups' AS source_table,
            groups.group_id AS source_id
        FROM clusters.group_members
        INNER JOIN clusters.groups ON group_members.group_id = groups.group_id
        WHERE group_members.vessel_id IN (SELECT vessel_id FROM hulls)
        -- optional
        UNION ALL BY NAME
        SELECT
            -- A hull may have had several ids. This is the one that was in use nearest to the inspection.
            first(hulls.vessel_id ORDER BY greatest(
                epoch(hulls.first_ts) - epoch(inspections.inspection_date),
                epoch(inspections.inspection_date) - epoch(hulls.last_ts)
            ), hulls.vessel_id) AS vessel_id,
            'inspection' AS kind,
            cast(inspections.inspection_date AS timestamp) AS start_ts,
            cast(inspections.inspection_date AS timestamp) AS end_ts,
            concat(
                'Inspected', ' at ' || inspections.port,
                ': ' || inspections.n_deficiencies
                || CASE WHEN inspections.n_deficiencies = 1 THEN ' deficiency' ELSE ' deficiencies' END,
                CASE WHEN inspections.detained THEN ', detained' END
            ) AS description,
            'psc.inspections' AS source_table,
            inspections.inspection_id AS source_id
        FROM psc.inspections
        INNER JOIN hulls ON _imo_number(inspections.imo) = _imo_number(hulls.imo)
        GROUP BY ALL
        -- end
    )

    SELECT entries.* FROM entries
    SEMI JOIN hulls
        ON
            entries.vessel_id = hulls.vessel_id
            AND (
                NOT hulls.is_shared OR entries.kind = 'inspection'
                OR coalesce(entries.start_ts <= hulls.last_ts AND entries.end_ts >= hulls.first_ts, TRUE)
            )
    ORDER BY entries.vessel_id, entries.start_ts, entries.end_ts, entries.kind, entries.source_id
