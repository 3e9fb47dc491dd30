-- A position, numbered along its track, with the one before it. A long silence or an impossible jump is a
-- break. A leg starts wherever something changes. Within a port, a batch run needs only those starts.
WITH linked AS (
    SELECT
        *,
        row_number() OVER track AS fix_no,
        lag(epoch_s) OVER track AS last_epoch_s,
        lag(lon) OVER track AS last_lon,
        lag(lat) OVER track AS last_lat,
        lag(port_and_zone) OVER track AS last_port_and_zone,
        lead(epoch_s) OVER track AS next_epoch_s
    FROM zoned
    WINDOW track AS (PARTITION BY ship ORDER BY track_order)
),

measured AS (
    SELECT
        *,
        great_circle_m(last_lon, last_lat, lon, lat) AS hop_m,
        epoch_s - last_epoch_s AS hop_s
    FROM linked
),

broken AS (
    SELECT
        *,
        coalesce(hop_s > $break_gap_s OR hop_m > $max_m_per_s * (hop_s + 1), TRUE) AS is_break,
        is_break OR next_epoch_s IS NULL OR port_and_zone <> last_port_and_zone AS starts_leg
    FROM measured
)

SELECT
    ship,
    CAST(fix_no AS INTEGER) AS fix_no,
    epoch_s,
    lon,
    lat,
    hop_s,
    hop_m,
    last_lon,
    last_lat,
    port_and_zone,
    is_break,
    starts_leg
FROM broken
WHERE starts_leg OR port_and_zone % 4 <> 2 OR $is_continued
