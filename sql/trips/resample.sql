-- Interpolates tracks or trips onto a regular clock. A tick is the time divided by the step.
-- inputs: fixes(track_no, fix_no, epoch_s, lon, lat, segment_s, segment_m),
--     trip_fixes(trip_id, vessel_id, first_fix_no, third_s)
-- outputs: segments, ticking, ticks
-- portable: yes

-- step: segments (view). One row per fix, with the place of the fix before it.
SELECT
    *,
    lag(lon) OVER presorted AS last_lon,
    lag(lat) OVER presorted AS last_lat
FROM {fixes}
WINDOW presorted AS (PARTITION BY track_no ORDER BY fix_no);

-- step: ticking (view). One row per fix that has a tick since the fix before it, with the way back to that
-- one.
WITH ways AS (
    SELECT
        track_no,
        fix_no,
        epoch_s,
        lon,
        lat,
        CASE
            WHEN segment_s <= $max_gap_s AND segment_m <= $max_m_per_s * (segment_s + 1) THEN segment_s
        END AS back_s,
        coalesce(wrapped_deg(last_lon - lon), 0) AS back_lon,
        coalesce(last_lat - lat, 0) AS back_lat
    FROM {segments}
)

SELECT * FROM ways
WHERE floor_div(epoch_s - coalesce(back_s, 1), $step_s) < floor_div(epoch_s, $step_s);

-- step: chosen (view, when trip_fixes). Those of them that are on trips. A trip's first fix has no way back.
SELECT
    * EXCLUDE (back_s, first_fix_no),
    CASE WHEN fix_no > first_fix_no THEN back_s END AS back_s
FROM {trip_fixes};

-- step: chosen (view, unless trip_fixes).
SELECT
    CAST(NULL AS BIGINT) AS trip_id,
    CAST(NULL AS VARCHAR) AS vessel_id,
    CAST(NULL AS BIGINT) AS third_s,
    *
FROM {ticking};

-- step: chosen (view, when by_time). Segments are often fewer than ticks, so they are sorted instead.
SELECT * FROM {chosen}
ORDER BY epoch_s;

-- step: ticks (view). One row per track and tick. For groups, a tick counts only if the third fix of its trip
-- comes within two gaps: a live feed cannot wait half a day to learn whether a run of fixes was a trip.
WITH spread AS (
    SELECT
        *,
        unnest(range(floor_div(epoch_s - coalesce(back_s, 1), $step_s) + 1, floor_div(epoch_s, $step_s) + 1))
            AS tick
    FROM {chosen}
),

shares AS (
    SELECT
        *,
        (epoch_s - tick * $step_s) / coalesce(back_s, 1) AS share_back
    FROM spread
)

SELECT
    trip_id,
    vessel_id,
    track_no,
    tick,
    wrapped_deg(lon + back_lon * share_back) AS lon,
    lat + back_lat * share_back AS lat
FROM shares
WHERE NOT $by_time OR coalesce(third_s <= tick * $step_s + 2 * $max_gap_s, TRUE);
