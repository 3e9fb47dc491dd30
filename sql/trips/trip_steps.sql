-- A trip's place at a step of the clock: at a fix, or between two that are close enough in time.
WITH ranges AS (
    SELECT
        *,
        floor_div(epoch_s - CASE WHEN NOT is_first AND hop_s <= $max_gap_s THEN hop_s ELSE 1 END, $step_s)
        + 1 AS first_step,
        floor_div(epoch_s, $step_s) AS last_step
    FROM resampled_fixes
),

steps AS (
    SELECT
        trip_id,
        third_s,
        ship,
        epoch_s,
        hop_s,
        lon,
        lat,
        coalesce(wrapped_deg(last_lon - lon), 0) AS back_lon,
        coalesce(last_lat - lat, 0) AS back_lat,
        unnest(range(first_step, last_step + 1)) AS step
    FROM ranges
    WHERE first_step <= last_step
),

shares AS (
    SELECT
        *,
        (epoch_s - step * $step_s) / coalesce(hop_s, 1) AS share_back
    FROM steps
)

SELECT
    trip_id,
    third_s,
    ship,
    step,
    wrapped_deg(lon + back_lon * share_back) AS lon,
    lat + back_lat * share_back AS lat
FROM shares
