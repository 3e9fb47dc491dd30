-- Decides which positions a load adds: not those that an earlier file of the same call has, nor those stored
-- already.
-- inputs: kept(ship, ts, lon, lat, sog, cog, heading, status, draught, destination, station_type, file_no),
--     stored(vessel_id, ts, lon, lat, sog, cog, heading),
--     stored_hulls(vessel_id, first_ts, last_ts), sightings(vessel_id, first_ts, last_ts), rejects
-- outputs: shared_periods, repeats, given, stored_then, untouched_hulls, distinct_rejects, first_time
-- portable: no

-- step: shared_periods. One row per ship for which the times of two files overlap, with the period in which
-- they do.
WITH spans AS (
    SELECT
        ship,
        file_no,
        min(ts) AS first_ts,
        max(ts) AS last_ts
    FROM {kept}
    GROUP BY ship, file_no
),

reached AS (
    SELECT
        *,
        max(last_ts) OVER (
            PARTITION BY ship ORDER BY first_ts, file_no ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ) AS reached_ts
    FROM spans
)

SELECT
    ship,
    min(first_ts) AS start_ts,
    max(least(last_ts, reached_ts)) AS end_ts
FROM reached
WHERE first_ts <= reached_ts
GROUP BY ship;

-- step: repeats. One row per position that several files have, with the first of them.
SELECT
    kept.ship,
    kept.ts,
    kept.lon,
    kept.lat,
    min(kept.file_no) AS first_file_no
FROM {kept}
INNER JOIN {shared_periods} AS shared
    ON kept.ship = shared.ship AND kept.ts BETWEEN shared.start_ts AND shared.end_ts
GROUP BY kept.ship, kept.ts, kept.lon, kept.lat
HAVING min(kept.file_no) < max(kept.file_no);

-- step: unrepeated (view, when has_repeats). The rows of each position's first file. Repeats within a file
-- stay.
SELECT kept.*
FROM {kept}
ANTI JOIN {repeats}
    ON
        kept.ship = repeats.ship AND kept.ts = repeats.ts
        AND kept.lon = repeats.lon AND kept.lat = repeats.lat
        AND kept.file_no > repeats.first_file_no;

-- step: unrepeated (view, unless has_repeats).
SELECT * FROM {kept};

-- step: identified (view, when is_numbered). With each ship's id as text.
SELECT
    *,
    ship_number_text(ship, $is_mmsi) AS vessel_id
FROM {unrepeated};

-- step: identified (view, unless is_numbered).
SELECT
    *,
    ship AS vessel_id
FROM {unrepeated};

-- step: converted (view). One row per position, as it is stored.
SELECT
    vessel_id,
    ts,
    lon,
    lat,
    if_available(sog, 102.25) AS sog,
    if_available(cog, 360) AS cog,
    if_available(heading, 360) AS heading,
    status_name(status) AS status,
    draught_in_m(draught) AS draught_m,
    parse_ais_text(destination) AS destination,
    station_type
FROM {identified};

-- step: given (view). Without the optional columns that the input lacks, since even empty ones take time to
-- store.
SELECT COLUMNS(lambda name: NOT list_contains($lacking, name)) FROM {converted};

-- step: stored_then (view). The stored positions from the period that the input covers. No other is compared.
SELECT
    vessel_id,
    ts,
    lon,
    lat,
    sog,
    cog,
    heading
FROM {stored}
WHERE ts BETWEEN $first_ts AND $last_ts;

-- step: untouched_hulls (view). For an update, the stored hulls that the input does not describe anew in
-- full.
WITH heard AS (
    SELECT
        vessel_id,
        min(first_ts) AS first_ts,
        max(last_ts) AS last_ts
    FROM {sightings}
    GROUP BY vessel_id
)

SELECT stored_hulls.*
FROM {stored_hulls}
ANTI JOIN heard
    ON
        stored_hulls.vessel_id = heard.vessel_id
        AND stored_hulls.first_ts >= heard.first_ts AND stored_hulls.last_ts <= heard.last_ts;

-- step: distinct_rejects (view). Each reject once, if it is the same row of several files.
SELECT * FROM {rejects}
QUALIFY file = min(file) OVER (PARTITION BY reason, rejects.row_number, row_text)
ORDER BY file, rejects.row_number;

-- step: first_time (view). One row.
SELECT min(ts) AS first_ts FROM {given};
