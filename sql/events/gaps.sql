-- Finds long silences, and gathers the evidence on whether the ship or the receivers went quiet.
-- Python measures the distance from port and shore between `silences` and `gaps`.
-- inputs: fixes(track_no, epoch_s, lon, lat, segment_s, segment_m, speed_kn),
--     vessels(track_no, vessel_id, shared_id, name, ship_type, station),
--     nearest_ports(place_no, port, port_distance_m), shore_distances(place_no, shore_distance_m)
-- outputs: silences, gaps
-- portable: yes

-- step: silences. One row per long silence. Its place is that of the last fix before it.
-- `steady_s` is the time since the ship last dropped out, if it ever did.
WITH with_previous AS (
    SELECT
        track_no,
        epoch_s,
        lon,
        lat,
        segment_s,
        segment_m,
        lag(lon) OVER presorted AS previous_lon,
        lag(lat) OVER presorted AS previous_lat,
        lag(speed_kn) OVER presorted AS previous_speed_kn
    FROM {fixes}
    WINDOW presorted AS (PARTITION BY track_no ORDER BY epoch_s)
),

reappearances AS (
    SELECT
        *,
        epoch_s - segment_s - lag(epoch_s) OVER (PARTITION BY track_no ORDER BY epoch_s) AS steady_s
    FROM with_previous
    WHERE segment_s >= least($dropout_s, $min_gap_s)
)

SELECT
    row_number() OVER (ORDER BY epoch_s - segment_s, track_no) AS place_no,
    track_no,
    epoch_s - segment_s AS start_s,
    epoch_s AS end_s,
    previous_lon AS lon,
    previous_lat AS lat,
    previous_speed_kn AS last_speed_kn,
    lon AS end_lon,
    lat AS end_lat,
    segment_m AS distance_m,
    steady_s
FROM reappearances
WHERE segment_s >= $min_gap_s;

-- step: heard_elsewhere. One row per silence in which a second track of the same id has a fix.
SELECT DISTINCT silences.place_no
FROM {silences}
INNER JOIN {vessels} AS own ON silences.track_no = own.track_no
INNER JOIN {vessels} AS other ON own.shared_id = other.shared_id AND own.track_no <> other.track_no
INNER JOIN {fixes} ON other.track_no = fixes.track_no
WHERE fixes.epoch_s BETWEEN silences.start_s AND silences.end_s;

-- step: placed. One row per long silence, with the ordinary explanation that the ship or its place gives.
SELECT
    silences.*,
    nearest_ports.port AS nearest_port,
    nearest_ports.port_distance_m,
    CASE
        WHEN vessels.station NOT IN ('ship', 'unknown') THEN 'gear or tender'
        WHEN nearest_ports.port_distance_m < $at_sea_m THEN 'near a port'
        WHEN shore_distances.shore_distance_m < $at_sea_m THEN 'by the shore'
        WHEN heard_elsewhere.place_no IS NOT NULL THEN 'id heard on another track'
        WHEN silences.steady_s < $min_steady_s THEN 'poorly received before'
    END AS context
FROM {silences}
INNER JOIN {vessels} ON silences.track_no = vessels.track_no
LEFT JOIN {heard_elsewhere} ON silences.place_no = heard_elsewhere.place_no
LEFT JOIN {nearest_ports} ON silences.place_no = nearest_ports.place_no
LEFT JOIN {shore_distances} ON silences.place_no = shore_distances.place_no;

-- step: surroundings. One row per unexplained silence and grid cell among the nine around its start.
WITH neighbours AS (
    SELECT
        place_no,
        track_no,
        start_s,
        end_s,
        lon,
        lat,
        unnest([-1, -1, -1, 0, 0, 0, 1, 1, 1]) AS cells_east,
        unnest([-1, 0, 1, -1, 0, 1, -1, 0, 1]) AS cells_north
    FROM {placed}
    WHERE context IS NULL
)

SELECT
    place_no,
    track_no,
    start_s,
    end_s,
    reception_cell(lon + cells_east * reception_cell_deg(), lat + cells_north * reception_cell_deg()) AS cell,
    unnest(range(floor_div(start_s, 86400) - 3, floor_div(start_s, 86400) + 4)) AS day_no
FROM neighbours;

-- step: reception (when has_silences). One row per such cell, hour and track that was heard there.
-- A ship "drops out" where it is heard last, or first, around a silence of several reporting intervals.
WITH marked AS (
    SELECT
        track_no,
        epoch_s,
        lon,
        lat,
        speed_kn,
        coalesce(segment_s >= $dropout_s, TRUE)
        OR coalesce(lead(segment_s) OVER presorted >= $dropout_s, TRUE) AS drops_out
    FROM {fixes}
    WINDOW presorted AS (PARTITION BY track_no ORDER BY epoch_s)
)

SELECT
    reception_cell(lon, lat) AS cell,
    floor_div(epoch_s, 3600) AS hour_no,
    track_no,
    bool_or(speed_kn >= $passage_kn) AS is_on_passage,
    bool_or(speed_kn >= $passage_kn AND drops_out) AS drops_out
FROM marked
WHERE reception_cell(lon, lat) IN (SELECT cell FROM {surroundings})
GROUP BY ALL;

-- step: reception (unless has_silences). No row.
SELECT
    cell,
    day_no AS hour_no,
    track_no,
    FALSE AS is_on_passage,
    FALSE AS drops_out
FROM {surroundings};

-- step: evidence. One row per unexplained silence with other ships around it, within three days.
-- Reception counts from the second full hour of the silence, by when an outage has hit every ship.
WITH heard AS (
    SELECT
        surroundings.place_no,
        reception.track_no,
        reception.is_on_passage,
        reception.drops_out,
        reception.hour_no * 3600 BETWEEN surroundings.start_s + least(3600, $min_gap_s // 4)
        AND least(surroundings.end_s - 3600, surroundings.start_s + 43200) AS is_meanwhile
    FROM {surroundings}
    INNER JOIN {reception}
        ON surroundings.cell = reception.cell AND surroundings.day_no = floor_div(reception.hour_no, 24)
    WHERE surroundings.track_no <> reception.track_no
)

SELECT
    place_no,
    count(DISTINCT CASE WHEN is_meanwhile THEN track_no END) AS ships_received,
    count(DISTINCT CASE WHEN is_on_passage THEN track_no END) AS ships_on_passage,
    count(DISTINCT CASE WHEN drops_out THEN track_no END) AS ships_dropping_out
FROM heard
GROUP BY place_no;

-- step: gaps. One row per long silence, in order of its start.
WITH judged AS (
    SELECT
        placed.*,
        CASE WHEN placed.context IS NULL THEN coalesce(evidence.ships_received, 0) END AS ships_received,
        coalesce(placed.context, CASE
            WHEN coalesce(evidence.ships_received, 0) = 0 THEN 'no other ship received'
            WHEN
                evidence.ships_dropping_out >= 2
                AND 2 * evidence.ships_dropping_out >= evidence.ships_on_passage
                THEN 'edge of reception'
        END) AS explanation
    FROM {placed}
    LEFT JOIN {evidence} ON placed.place_no = evidence.place_no
)

SELECT
    judged.place_no AS gap_id,
    content_key('gap ' || vessels.vessel_id || ' ' || CAST(judged.start_s AS VARCHAR)) AS key,
    vessels.vessel_id,
    utc_time(judged.start_s) AS start_ts,
    utc_time(judged.end_s) AS end_ts,
    CAST(judged.end_s - judged.start_s AS BIGINT) AS duration_s,
    judged.lon AS start_lon,
    judged.lat AS start_lat,
    judged.end_lon,
    judged.end_lat,
    round(CAST(judged.distance_m AS DOUBLE)) AS distance_m,
    round(CAST(judged.last_speed_kn AS DOUBLE), 1) AS last_speed_kn,
    judged.nearest_port,
    judged.port_distance_m,
    judged.ships_received,
    judged.explanation AS context,
    judged.explanation IS NULL AS is_lead,
    vessels.name,
    vessels.ship_type
FROM judged
INNER JOIN {vessels} ON judged.track_no = vessels.track_no
ORDER BY gap_id;
