-- Finds each ship's visits to the user's zones. Python tests the places between the two outputs.
-- inputs: fixes(track_no, fix_no, epoch_s, lon, lat, segment_s, segment_m, speed_kn),
--     inside(area_no, track_no, fix_no, epoch_s, lon, lat, segment_s, is_slow), zones(area_no, zone),
--     vessels(track_no, vessel_id, name, ship_type)
-- outputs: places, zone_visits
-- portable: no. Shapely runs on the driver.

-- step: places (view). One row per fix, with what a visit needs of the segment that it ends.
SELECT
    track_no,
    fix_no,
    epoch_s,
    lon,
    lat,
    segment_s,
    segment_speed_kn(segment_m, segment_s, speed_kn) < $slow_speed_kn AS is_slow
FROM {fixes};

-- step: ordered. The fixes inside each zone, sorted once so that the next step streams.
SELECT * FROM {inside}
ORDER BY area_no, track_no, fix_no;

-- step: visits. One row per run of consecutive fixes in a zone, with no long silence among them.
WITH marked AS (
    SELECT
        *,
        NOT coalesce(
            area_no = lag(area_no) OVER presorted AND fix_no = lag(fix_no) OVER presorted + 1
            AND track_no = lag(track_no) OVER presorted AND segment_s < $min_gap_s,
            FALSE
        ) AS is_entry
    FROM {ordered}
    WINDOW presorted AS (PARTITION BY area_no, track_no ORDER BY fix_no)
),

numbered AS (
    SELECT
        *,
        sum(CAST(is_entry AS INTEGER)) OVER (presorted ROWS UNBOUNDED PRECEDING) AS visit_no
    FROM marked
    WINDOW presorted AS (PARTITION BY area_no, track_no ORDER BY fix_no)
)

SELECT
    any_value(area_no) AS area_no,
    any_value(track_no) AS track_no,
    min(epoch_s) AS start_s,
    max(epoch_s) AS end_s,
    count(*) AS n_positions,
    CAST(sum(CASE WHEN is_slow AND NOT is_entry THEN segment_s ELSE 0 END) AS BIGINT) AS slow_s,
    arg_min(lon, fix_no) AS lon,
    arg_min(lat, fix_no) AS lat
FROM numbered
GROUP BY CAST(visit_no AS BIGINT);

-- step: zone_visits. One row per visit, in order of its start, at the place of its first fix.
SELECT
    row_number() OVER (ORDER BY visits.start_s, visits.track_no, zones.zone) AS visit_id,
    content_key(concat_ws(' ', 'visit', vessels.vessel_id, visits.start_s, zones.zone)) AS key,
    zones.zone,
    vessels.vessel_id,
    utc_time(visits.start_s) AS start_ts,
    utc_time(visits.end_s) AS end_ts,
    CAST(visits.end_s - visits.start_s AS BIGINT) AS duration_s,
    visits.slow_s,
    visits.n_positions,
    visits.lon,
    visits.lat,
    vessels.name,
    vessels.ship_type
FROM {visits}
INNER JOIN {zones} ON visits.area_no = zones.area_no
INNER JOIN {vessels} ON visits.track_no = vessels.track_no
ORDER BY visit_id;
