-- Splits the rows of an AIS input into positions and rejects, and lists the ships.
-- inputs: given(ship, ts, lon, lat, sog, cog, heading, station_type),
--     traced(ship, ts, lon, lat, station_type, file_no, row_number, fault, row_text)
-- outputs: kept, positions, ship_totals, ships, totals, rejects
-- portable: yes

-- step: kept (view). The sound rows within the box and the period. Plain comparisons let the engine skip row
-- groups.
SELECT * FROM {given}
WHERE
    ship IS NOT NULL
    AND ts >= $start_ts AND ts < $end_ts
    AND lat BETWEEN $south_deg AND $north_deg
    AND lon BETWEEN $least_lon_deg AND $most_lon_deg
    AND (NOT $crosses_180 OR lon >= $west_deg OR lon <= $east_deg)
    AND ($keeps_stations OR is_ship_station(station_type));

-- step: positions (view). One row per fix, with its time in whole seconds since 1970.
SELECT
    ship,
    CAST(floor(epoch(ts)) AS BIGINT) AS epoch_s,
    lon,
    lat,
    if_available(sog, 102.25) AS sog,
    if_available(cog, 360) AS cog
FROM {kept};

-- step: ship_totals. One row per ship that has a position, with the number of its values that are set to
-- null.
SELECT
    ship,
    count(*) AS n_positions,
    min(ts) AS first_ts,
    max(ts) AS last_ts,
    count(sog) - count(if_available(sog, 102.25)) AS n_void_speeds,
    count(cog) - count(if_available(cog, 360)) AS n_void_courses,
    count(heading) - count(if_available(heading, 360)) AS n_void_headings
FROM {kept}
GROUP BY ship;

-- step: ships (view, when is_numbered). One row per ship, with its id as text.
SELECT
    ship,
    ship_number_text(ship, $is_mmsi) AS vessel_id
FROM {ship_totals};

-- step: ships (view, unless is_numbered). The same, where the ids are text already.
SELECT
    ship,
    ship AS vessel_id
FROM {ship_totals};

-- step: totals (view). One row.
SELECT
    CAST(coalesce(sum(n_positions), 0) AS BIGINT) AS n_positions,
    count(*) AS n_ships,
    count(CASE WHEN length(CAST(ship AS VARCHAR)) = 9 AND try_cast(ship AS BIGINT) >= 0 THEN 1 END)
        AS n_nine_digit_ids,
    min(first_ts) AS first_ts,
    max(last_ts) AS last_ts,
    CAST(sum(n_void_speeds) AS BIGINT) AS speed,
    CAST(sum(n_void_courses) AS BIGINT) AS course,
    CAST(sum(n_void_headings) AS BIGINT) AS heading
FROM {ship_totals};

-- step: rejects. One row per row that gives no position and is not known to lie outside the box or the
-- period.
SELECT
    CASE
        WHEN fault IS NOT NULL THEN fault
        WHEN lon IS NULL OR lat IS NULL OR isnan(lon + lat) THEN 'no position'
        WHEN lon = 181 OR lat = 91 THEN 'position not available'
        WHEN abs(lon) > 180 OR abs(lat) > 90 THEN 'position out of range'
        WHEN ship IS NULL THEN 'no ship id'
        WHEN is_placed(ts, lon, lat, $earliest) THEN 'not a ship'
        WHEN ts IS NOT NULL THEN 'implausible time'
        ELSE 'no readable time'
    END AS reason,
    list_extract($labels, file_no) AS file,
    row_number,
    row_text
FROM {traced}
WHERE
    (
        ship IS NOT NULL AND is_placed(ts, lon, lat, $earliest)
        AND ($keeps_stations OR is_ship_station(station_type))
    ) IS NOT TRUE
    AND may_be_in_period(ts, $has_period, $start_ts, $end_ts)
    AND may_be_in_box(lon, lat, $has_box, $west_deg, $south_deg, $east_deg, $north_deg)
ORDER BY file, row_number;
