-- One row for each cell and slot that holds a ship: `slot_ts, x, y, lon, lat, ships, size`. `source` is any
-- table or view with `vessel_id, ts, lon, lat`. Positions count as they are: uncleaned, and at any speed.
-- Example: FROM instance_sets('ais.positions', side_m := 500, slot := INTERVAL 15 MINUTE) WHERE size > 5
CREATE OR REPLACE MACRO instance_sets(
    source, width_deg := 0.0026, height_deg := 0.0034, side_m := NULL, slot := INTERVAL 1 HOUR
) AS TABLE
    WITH placed AS (
        SELECT
            slot_of(ts, slot := slot) AS slot_ts,
            cell_of(lon, lat, width_deg := width_deg, height_deg := height_deg, side_m := side_m) AS cell,
            vessel_id
        FROM query_table(source)
    ),

    sightings AS (
        SELECT DISTINCT
            slot_ts,
            cell['x'] AS x,
            cell['y'] AS y,
            vessel_id
        FROM placed
    ),

    instances AS (
        SELECT
            slot_ts,
            x,
            y,
            cell_centre(
                { 'x': x, 'y': y }, width_deg := width_deg, height_deg := height_deg, side_m := side_m
            ) AS centre,
            list_sort(list(vessel_id)) AS ships,
            count(*) AS size
        FROM sightings
        GROUP BY slot_ts, x, y
    )

    SELECT
        slot_ts,
        x,
        y,
        centre['lon'] AS lon,
        centre['lat'] AS lat,
        ships,
        size
    FROM instances
