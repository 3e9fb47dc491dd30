-- A fix with the hop from the one before. This is the only pass that sorts everything; it marks the few
-- fixes that need a closer look. Fixes of one second come in any order, so all that differ are marked.
WITH neighbours AS (
    SELECT
        ship,
        epoch_s,
        lon,
        lat,
        sog,
        dense_rank() OVER track AS second_no,
        epoch_s - lag(epoch_s) OVER track AS hop_s,
        lag(lon) OVER track AS last_lon,
        lag(lat) OVER track AS last_lat,
        lag(sog) OVER track AS last_sog,
        lead(lon) OVER track AS next_lon,
        lead(lat) OVER track AS next_lat
    FROM screened
    WHERE reason IS NULL
    WINDOW track AS (PARTITION BY ship ORDER BY epoch_s)
),

measured AS (
    SELECT
        *,
        great_circle_m(last_lon, last_lat, lon, lat) AS hop_m
    FROM neighbours
)

SELECT
    ship,
    epoch_s,
    lon,
    lat,
    sog,
    CAST(second_no AS INTEGER) AS second_no,
    hop_s,
    hop_m,
    CASE
        WHEN hop_s IS NULL THEN TRUE
        WHEN hop_s = 0 THEN lon <> last_lon OR lat <> last_lat OR (sog IS DISTINCT FROM last_sog)
        WHEN hop_m > $max_m_per_s * hop_s THEN TRUE
        WHEN hop_s <= $kink_s AND hop_m > $noise_m
            THEN
                -- The track turns back here.
                wrapped_deg(lon - last_lon) * wrapped_deg(next_lon - lon) * square(cos(radians(lat)))
                + (lat - last_lat) * (next_lat - lat) <= 0
        ELSE FALSE
    END AS is_suspect
FROM measured
