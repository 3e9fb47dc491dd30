-- Looks for an ordinary explanation of each encounter. Only the two ships and the day around the event
-- count as evidence, so that a short file and a long archive agree.
-- inputs: meetings(place_no, track_a, track_b, start_tick, end_tick, together_ticks, lon, lat,
--     median_distance_m, median_speed_kn), ticks(track_no, tick, lon, lat),
--     vessels(track_no, vessel_id, name, ship_type, station),
--     nearest_ports(place_no, port, port_distance_m), shore_distances(place_no, shore_distance_m),
--     fixes(track_no, epoch_s)
-- outputs: fixes_of_pairs, encounters
-- portable: yes

-- step: fixes_of_pairs. The fixes of the ships that met, which Python resamples to give `ticks`.
SELECT * FROM {fixes}
WHERE
    track_no IN (
        SELECT track_a FROM {meetings}
        UNION
        SELECT track_b FROM {meetings}
    )
ORDER BY track_no, epoch_s;

-- step: described. One row per encounter, with what the kind of transmitter or the place explains.
SELECT
    meetings.*,
    a.vessel_id AS vessel_a,
    b.vessel_id AS vessel_b,
    a.name AS name_a,
    b.name AS name_b,
    a.ship_type AS ship_type_a,
    b.ship_type AS ship_type_b,
    CASE
        WHEN a.station NOT IN ('ship', 'unknown') OR b.station NOT IN ('ship', 'unknown')
            THEN 'own gear or tender'
        WHEN shore_distances.shore_distance_m < $shore_m THEN 'at anchor by the shore'
    END AS context
FROM {meetings}
INNER JOIN {vessels} AS a ON meetings.track_a = a.track_no
INNER JOIN {vessels} AS b ON meetings.track_b = b.track_no
LEFT JOIN {shore_distances} ON meetings.place_no = shore_distances.place_no;

-- step: company. One row per unexplained encounter: how the two sailed in the day before and the day after.
WITH wanted AS (
    SELECT
        place_no,
        track_a,
        track_b,
        start_tick,
        end_tick,
        unnest(range(start_tick - $day_ticks, end_tick + $day_ticks + 1)) AS tick
    FROM {described}
    WHERE context IS NULL
),

compared AS (
    SELECT
        wanted.*,
        great_circle_m(a.lon, a.lat, b.lon, b.lat) < $company_m AS is_near,
        wanted.tick = lag(wanted.tick) OVER meeting + 1
        AND great_circle_m(a.lon, a.lat, lag(a.lon) OVER meeting, lag(a.lat) OVER meeting) >= $under_way_m
        AND great_circle_m(b.lon, b.lat, lag(b.lon) OVER meeting, lag(b.lat) OVER meeting) >= $under_way_m
            AS are_under_way
    FROM wanted
    INNER JOIN {ticks} AS a ON wanted.track_a = a.track_no AND wanted.tick = a.tick
    INNER JOIN {ticks} AS b ON wanted.track_b = b.track_no AND wanted.tick = b.tick
    WINDOW meeting AS (PARTITION BY wanted.place_no ORDER BY wanted.tick)
)

SELECT
    place_no,
    count(*) * $step_s AS under_way_s,
    count(CASE WHEN is_near THEN 1 END) * $step_s AS in_company_s,
    count(CASE WHEN is_near AND tick <= start_tick THEN 1 END) * $step_s AS before_s,
    count(CASE WHEN is_near AND tick > end_tick THEN 1 END) * $step_s AS after_s
FROM compared
WHERE are_under_way
GROUP BY place_no;

-- step: encounters. One row per encounter, the leads first. vessel_a sorts before vessel_b.
-- Habitual partners sailed in company both before and after, or for hours and most of their time under way.
WITH judged AS (
    SELECT
        described.*,
        coalesce(described.context, CASE
            WHEN
                least(company.before_s, company.after_s) >= $either_side_s
                OR (company.in_company_s >= $habit_s AND 2 * company.in_company_s >= company.under_way_s)
                THEN 'habitual partners'
        END) AS explanation
    FROM {described}
    LEFT JOIN {company} ON described.place_no = company.place_no
)

SELECT
    judged.place_no AS encounter_id,
    judged.vessel_a,
    judged.vessel_b,
    utc_time(judged.start_tick * $step_s) AS start_ts,
    utc_time(judged.end_tick * $step_s) AS end_ts,
    CAST(judged.end_tick - judged.start_tick AS BIGINT) * $step_s AS duration_s,
    judged.lon,
    judged.lat,
    judged.median_distance_m,
    round(judged.median_speed_kn, 3) AS median_speed_kn,
    nearest_ports.port AS nearest_port,
    nearest_ports.port_distance_m,
    judged.name_a,
    judged.name_b,
    judged.ship_type_a,
    judged.ship_type_b,
    judged.together_ticks * $step_s AS together_s,
    judged.explanation AS context,
    judged.explanation IS NULL AS is_lead,
    content_key(concat_ws(
        ' ', 'encounter', judged.vessel_a, judged.vessel_b, CAST(judged.start_tick AS BIGINT) * $step_s
    )) AS key
FROM judged
LEFT JOIN {nearest_ports} ON judged.place_no = nearest_ports.place_no
ORDER BY is_lead DESC, encounter_id ASC;
