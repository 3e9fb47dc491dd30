-- One row for each inspection and AIS ship with its IMO number that was seen within `days` of its date:
-- `inspection_id, inspection_date, imo, vessel_id, name, positions, first_ts, last_ts`, and the `lon, lat` of
-- the fix nearest that day's noon. The date tells apart a ship's MMSIs, and the hulls that used one MMSI.
-- Example: FROM inspections_in_ais(days := 7)
CREATE OR REPLACE MACRO inspections_in_ais(days := 3) AS TABLE
    WITH fixes AS (
        SELECT
            inspections.inspection_id,
            inspections.inspection_date,
            inspections.imo,
            vessels.vessel_id,
            vessels.name,
            positions.ts,
            positions.lon,
            positions.lat,
            abs(epoch(positions.ts) - epoch(inspections.inspection_date) - 43200) AS from_noon_s
        FROM psc.inspections
        INNER JOIN ais.vessels ON _imo_number(inspections.imo) = _imo_number(vessels.imo)
        INNER JOIN ais.positions
            ON
                vessels.vessel_id = positions.vessel_id
                AND positions.ts >= coalesce(vessels.first_ts, positions.ts)
                AND positions.ts <= coalesce(vessels.last_ts, positions.ts)
        WHERE abs(cast(positions.ts AS date) - cast(inspections.inspection_date AS date)) <= days
    )

    SELECT
        inspection_id,
        inspection_date,
        imo,
        vessel_id,
        name,
        count(*) AS positions,
        min(ts) AS first_ts,
        max(ts) AS last_ts,
        arg_min(lon, [from_noon_s, epoch(ts), lon, lat]) AS lon,
        arg_min(lat, [from_noon_s, epoch(ts), lon, lat]) AS lat
    FROM fixes
    GROUP BY inspection_id, inspection_date, imo, vessel_id, name
    ORDER BY inspection_id, vessel_id
