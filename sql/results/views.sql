-- The tables with a row per fix or tick, as views of the cleaned tracks that a database stores once.
-- Any client must be able to run them, so they call no macro, assume no order of rows, and suit DuckDB 1.x.
-- A test holds `positions` and `resampled` equal to the tables that `trips/tables` makes.
-- inputs: linked(track_no, fix_no, epoch_s, lon, lat, sog, cog, link_s, link_mm),
--     vessels(track_no, vessel_id, transmitter_no),
--     trip_blocks(trip_id, track_no, vessel_id, first_fix_no, last_fix_no, block)
-- outputs: tracks, positions, resampled
-- portable: no

-- step: tracks (view). One row per cleaned fix.
SELECT
    vessels.vessel_id,
    make_timestamp(linked.epoch_s * 1000000) AS ts,
    linked.lon,
    linked.lat,
    round(coalesce(linked.sog, linked.link_mm / 1e3 / nullif(abs(linked.link_s), 0) / $knot_m_per_s), 2)
        AS speed_kn,
    linked.cog,
    vessels.transmitter_no AS track_no
FROM {linked}
INNER JOIN {vessels} ON linked.track_no = vessels.track_no;

-- step: trip_fixes (view). One row per fix on a trip.
SELECT
    trip_blocks.trip_id,
    trip_blocks.vessel_id,
    linked.fix_no,
    linked.epoch_s,
    linked.lon,
    linked.lat,
    CASE
        WHEN
            linked.fix_no > trip_blocks.first_fix_no AND linked.link_s <= $max_gap_s
            AND linked.link_mm / 1e3 <= $max_m_per_s * (linked.link_s + 1)
            THEN linked.link_s
        ELSE 1
    END AS back_s
FROM {linked}
INNER JOIN {trip_blocks}
    ON
        linked.track_no = trip_blocks.track_no AND linked.fix_no // $block_fixes = trip_blocks.block
        AND linked.fix_no BETWEEN trip_blocks.first_fix_no AND trip_blocks.last_fix_no;

-- step: positions (view). The same, as users read them.
SELECT
    trip_id,
    vessel_id,
    make_timestamp(epoch_s * 1000000) AS ts,
    lon,
    lat
FROM {trip_fixes};

-- step: resampled (view). One row per trip and tick. A filter on the trip or the ship passes through the
-- window.
WITH ways AS (
    SELECT
        *,
        coalesce(lag(lon) OVER trip - lon, 0) AS east_deg,
        coalesce(lag(lat) OVER trip - lat, 0) AS back_lat
    FROM {trip_fixes}
    WINDOW trip AS (PARTITION BY trip_id, vessel_id ORDER BY fix_no)
),

spread AS (
    SELECT
        *,
        CASE WHEN abs(east_deg) > 180 THEN east_deg - 360 * sign(east_deg) ELSE east_deg END AS back_lon,
        $step_s * unnest(range(
            CAST(floor((epoch_s - back_s) / $step_s) AS BIGINT) + 1,
            CAST(floor(epoch_s / $step_s) AS BIGINT) + 1
        )) AS tick_s
    FROM ways
),

placed AS (
    SELECT
        trip_id,
        vessel_id,
        tick_s,
        lon + back_lon * ((epoch_s - tick_s) / back_s) AS lon,
        lat + back_lat * ((epoch_s - tick_s) / back_s) AS lat
    FROM spread
)

SELECT
    trip_id,
    vessel_id,
    make_timestamp(tick_s * 1000000) AS ts,
    CASE WHEN abs(lon) > 180 THEN lon - 360 * sign(lon) ELSE lon END AS lon,
    lat
FROM placed;
