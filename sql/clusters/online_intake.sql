-- Sorts new rows into accepted and late ones, and moves the feed time of an online run.
-- The feed time is the latest time that two ships have reached within one hour of the clock. So no single
-- ship moves it, and neither do two wrong dates that differ.
-- inputs: positions(ship, epoch_s, lon, lat, sog), leaders(vessel_id, epoch_s),
--     ships(ship, vessel_id, name, imo, ship_type, station_type),
--     details(vessel_id, name, imo, ship_type, station_type),
--     seen(minute, row_hash), all_late(vessel_id, epoch_s, lon, lat)
-- outputs: disorder, totals, accepted, late, next_leaders, next_details, newly_seen, late_totals,
--     none_unread
-- portable: no

-- step: disorder (view). One row: the furthest that any row is behind one that came before it.
SELECT coalesce(max(behind_s), 0) AS behind_s
FROM (
    SELECT max(epoch_s) OVER (ROWS UNBOUNDED PRECEDING) - epoch_s AS behind_s  -- noqa: CP02,PRS
    FROM {positions}
) AS lags;

-- step: rows_read. One row per position. They are numbered if their order matters, as it may in a feed.
WITH numbered AS MATERIALIZED (
    SELECT
        *,
        CASE WHEN $order_matters THEN row_number() OVER () ELSE 0 END AS row_no
    FROM {positions}
),

ids AS MATERIALIZED (
    SELECT
        ship,
        vessel_id,
        id_hash(vessel_id) AS hashed_id
    FROM {ships}
)

SELECT
    numbered.row_no,
    ids.hashed_id,
    ids.vessel_id,
    numbered.epoch_s,
    numbered.lon,
    numbered.lat,
    numbered.sog
FROM numbered
INNER JOIN ids ON numbered.ship = ids.ship;

-- step: reports. The times that ships reported: each row if their order matters, and otherwise each ship's
-- latest in each hour. The leader of an hour, the ship that was latest in it so far, comes first.
WITH times AS (
    SELECT
        -1 AS row_no,
        vessel_id,
        epoch_s
    FROM {leaders}
    UNION ALL
    SELECT
        row_no,
        vessel_id,
        max(epoch_s) AS epoch_s
    FROM {rows_read}
    GROUP BY row_no, vessel_id, floor_div(epoch_s, 3600)
),

ids AS (
    SELECT
        row_number() OVER () AS ship_no,
        vessel_id
    FROM (SELECT DISTINCT vessel_id FROM times) AS each_once
)

SELECT
    times.*,
    ids.ship_no,
    floor_div(times.epoch_s, 3600) AS hour
FROM times
INNER JOIN ids ON times.vessel_id = ids.vessel_id;

-- step: witnessed. One row per report by another ship than the hour's leader. Both have reached `reached_s`.
WITH led AS (
    SELECT
        row_no,
        ship_no,
        epoch_s,
        -- The leader's time and number, packed into one integer.
        max(epoch_s * 16777216 + ship_no) OVER (
            PARTITION BY hour ORDER BY row_no, ship_no ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ) AS leader
    FROM {reports}
)

SELECT
    row_no,
    least(epoch_s, leader >> 24) AS reached_s
FROM led
WHERE leader & 16777215 <> ship_no;

-- step: judged (when order_matters). A row is judged by the feed time after the rows before it.
SELECT
    rows_read.*,
    rows_read.epoch_s < greatest(
        max(witnessed.reached_s) OVER (ORDER BY rows_read.row_no ROWS UNBOUNDED PRECEDING), $feed_time_s
    ) - $lateness_s AS is_late
FROM {rows_read}
LEFT JOIN {witnessed} ON rows_read.row_no = witnessed.row_no;

-- step: judged (view, unless order_matters). A row is judged by the feed time after the earlier pieces.
SELECT
    *,
    epoch_s < $feed_time_s - $lateness_s AS is_late
FROM {rows_read};

-- step: totals (view). One row: the new feed time, the latest time of all, and the start of the first hour in
-- which two ships reported.
SELECT
    greatest(max(reached_s), $feed_time_s) AS feed_time_s,
    greatest((SELECT max(epoch_s) FROM {reports}), $feed_time_s) AS newest_s,
    floor_div(min(reached_s), 3600) * 3600 AS first_hour_s
FROM {witnessed};

-- step: accepted (view). The rows that came in time.
SELECT * EXCLUDE (row_no, hashed_id, is_late) FROM {judged}
WHERE is_late IS NOT TRUE;

-- step: late. The other rows.
SELECT * EXCLUDE (row_no, hashed_id, is_late) FROM {judged}
WHERE is_late;

-- step: next_leaders. The leader of each hour in which a ship is ahead of the new feed time.
SELECT
    arg_max(reports.vessel_id, reports.epoch_s) AS vessel_id,
    max(reports.epoch_s) AS epoch_s
FROM {reports}
CROSS JOIN {totals}
WHERE reports.epoch_s > totals.feed_time_s OR totals.feed_time_s IS NULL
GROUP BY reports.hour;

-- step: next_details. One row per id, with the latest that it has said of itself.
SELECT
    coalesce(ships.vessel_id, details.vessel_id) AS vessel_id,
    coalesce(ships.name, details.name) AS name,
    coalesce(ships.imo, details.imo) AS imo,
    coalesce(ships.ship_type, details.ship_type) AS ship_type,
    coalesce(ships.station_type, details.station_type) AS station_type
FROM {ships}
FULL JOIN {details} ON ships.vessel_id = details.vessel_id;

-- step: newly_seen. The least hash of the accepted rows of each minute (MinHash), where it is a new low.
-- By these, a later run knows input that is only being sent again.
WITH lowest AS (
    SELECT
        floor_div(epoch_s, 60) AS minute,
        min(position_hash(hashed_id, epoch_s, lon, lat)) AS row_hash
    FROM {judged}
    WHERE is_late IS NOT TRUE
    GROUP BY ALL
)

SELECT lowest.* FROM lowest
ANTI JOIN {seen} ON lowest.minute = seen.minute AND lowest.row_hash >= seen.row_hash;

-- step: late_totals (view). One row: the late rows of the whole run that were not accepted before.
WITH minutes AS (
    SELECT
        floor_div(epoch_s, 60) AS minute,
        min(position_hash(id_hash(vessel_id), epoch_s, lon, lat)) AS row_hash,
        count(*) AS n_rows
    FROM {all_late}
    GROUP BY ALL
)

SELECT
    CAST(coalesce(sum(minutes.n_rows), 0) AS BIGINT) AS lost_rows,
    count(*) AS lost_minutes
FROM minutes
ANTI JOIN {seen} ON minutes.minute = seen.minute AND minutes.row_hash = seen.row_hash;

-- step: none_unread (view). The rejects of a run that has read nothing yet.
SELECT
    '' AS reason,
    '' AS file,
    CAST(0 AS BIGINT) AS row_number,
    '' AS row_text
WHERE FALSE;
