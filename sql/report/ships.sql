-- Names the ships of the page, and ties inspections to them.
-- inputs: vessels(vessel_id, name, imo, ship_type), inspections(inspection_id, inspection_date, imo,
--     ship_name, ship_type), deficiencies(inspection_id, code)
-- outputs: identities, inspected, inspected_ships
-- portable: no

-- step: identities. One row per ship id. An id that passed to another hull has both names.
SELECT
    vessel_id,
    string_agg(DISTINCT nullif(name, ''), ' / ' ORDER BY nullif(name, '')) AS name,
    max(CAST(imo AS VARCHAR)) AS imo,
    max(ship_type) AS ship_type
FROM {vessels}
GROUP BY vessel_id;

-- step: inspected. One row per inspection, with the AIS ids of its IMO number, or else an id made from that
-- number.
WITH hulls AS (
    SELECT
        plain_imo(imo) AS imo,
        list_sort(list_distinct(list(vessel_id))) AS ships
    FROM {vessels}
    GROUP BY ALL
),

codes AS (
    SELECT
        inspection_id,
        list_sort(list(code)) AS codes
    FROM {deficiencies}
    GROUP BY inspection_id
)

SELECT
    inspections.*,
    codes.codes,
    coalesce(hulls.ships, [coalesce('IMO ' || inspections.imo, inspections.ship_name)]) AS ships,
    hulls.ships IS NOT NULL AS is_in_ais
FROM {inspections}
LEFT JOIN hulls ON plain_imo(inspections.imo) = hulls.imo
LEFT JOIN codes ON inspections.inspection_id = codes.inspection_id
WHERE coalesce(inspections.imo, inspections.ship_name) IS NOT NULL;

-- step: inspected_ships (view). One row per ship that is known only from inspections, as last inspected.
SELECT
    ships[1] AS vessel_id,
    arg_max(ship_name, (inspection_date, inspection_id)) AS name,
    max(imo) AS imo,
    arg_max(ship_type, (inspection_date, inspection_id)) AS ship_type
FROM {inspected}
WHERE NOT is_in_ais
GROUP BY ships[1];
