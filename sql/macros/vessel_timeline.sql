-- One row for each port call, trip, gap, loitering, zone visit, encounter, group and inspection of the ship
-- with this id, IMO number or name, as far as the store has them: `vessel_id, kind, start_ts, end_ts,
-- description, is_lead, partners, lon, lat, source_table, source_id`.
-- Example: FROM vessel_timeline('338203434')
CREATE OR REPLACE MACRO vessel_timeline(ship) AS TABLE
    SELECT * FROM _vessel_timeline([cast(ship AS varchar)])
