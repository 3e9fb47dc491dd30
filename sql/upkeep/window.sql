-- Finds the fixes that an analysis must read again to give exact results from the time $from_ts on.
-- Each ship has its own start, far enough back that no trip, stop or call that matters is cut short.
-- inputs: positions(vessel_id, ts), hulls(vessel_id, name, imo, ship_type, first_ts, is_latest),
--     vessels(vessel_id, name, imo, ship_type), trips(vessel_id, start_ts, end_ts),
--     stops(vessel_id, start_ts, end_ts), calls(vessel_id, start_ts, end_ts), rejects(vessel_id, ts)
-- outputs: has_odd_ids, cuts, starts, beyond_horizon, recent_positions
-- portable: no

-- step: has_odd_ids (view). One row: whether a loaded id looks like a second track of another.
SELECT count(*) > 0 AS has_odd_ids
FROM {hulls}
WHERE regexp_matches(vessel_id, '#\d+$');

-- step: whole_ids. The ids that are read from their first fix: those that several ships share, since all of
-- their past tells the ships apart, those in $doubtful_ids, and silent ships whose details have changed.
SELECT regexp_replace(vessel_id, '#\d+$', '') AS vessel_id
FROM {vessels}
WHERE regexp_matches(vessel_id, '#\d+$')
UNION
SELECT unnest(CAST($doubtful_ids AS VARCHAR[])) AS vessel_id
UNION
SELECT hulls.vessel_id
FROM {hulls}
INNER JOIN {vessels} ON hulls.vessel_id = vessels.vessel_id
WHERE
    hulls.is_latest
    AND (hulls.name, hulls.imo, hulls.ship_type) IS DISTINCT FROM (
        vessels.name, vessels.imo, vessels.ship_type
    );

-- step: active. One row per other ship that was heard recently.
SELECT DISTINCT vessel_id
FROM {positions}
WHERE ts >= $active_ts AND vessel_id NOT IN (SELECT whole_ids.vessel_id FROM {whole_ids});

-- step: removed. One row per fix of an active ship that cleaning removed.
SELECT
    rejects.vessel_id,
    rejects.ts
FROM {rejects}
SEMI JOIN {vessels} ON rejects.vessel_id = vessels.vessel_id
SEMI JOIN {active} ON rejects.vessel_id = active.vessel_id;

-- step: kept (view). The other positions.
SELECT
    positions.vessel_id,
    positions.ts
FROM {positions}
ANTI JOIN {removed}
    ON positions.vessel_id = removed.vessel_id AND date_trunc('second', positions.ts) = removed.ts;

-- step: heard. One row per active ship and earlier hour in which it has a fix. Margins are counted in such
-- hours, since a stop or a run of fixes may go on after any length of silence.
SELECT DISTINCT
    kept.vessel_id,
    make_timestamp(epoch_us(kept.ts) // 3600000000 * 3600000000) AS hour_ts
FROM {kept}
SEMI JOIN {active} ON kept.vessel_id = active.vessel_id
WHERE kept.ts >= $horizon_ts AND kept.ts < $from_ts;

-- step: heard (when far_ids). The hours before the horizon too, for the few ships that need them.
SELECT * FROM {heard}
UNION
SELECT
    kept.vessel_id,
    make_timestamp(epoch_us(kept.ts) // 3600000000 * 3600000000) AS hour_ts
FROM {kept}
WHERE kept.ts < $horizon_ts AND list_contains($far_ids, kept.vessel_id);

-- step: settled. One row per active ship, with the time before which nothing that has ended can change.
SELECT
    active.vessel_id,
    coalesce(max(heard.hour_ts, $settling_hours)[$settling_hours], TIMESTAMP '-infinity') AS settled_ts
FROM {active}
LEFT JOIN {heard} ON active.vessel_id = heard.vessel_id
GROUP BY active.vessel_id;

-- step: events (view). One row per stored trip, stop and call.
SELECT
    vessel_id,
    start_ts,
    end_ts,
    'trip' AS kind
FROM {trips}
UNION ALL
SELECT
    vessel_id,
    start_ts,
    end_ts,
    'stop' AS kind
FROM {stops}
UNION ALL
SELECT
    vessel_id,
    start_ts,
    end_ts,
    'call' AS kind
FROM {calls};

-- step: ship_cuts. One row per active ship. Its results that start from `cut_ts` on are made anew.
SELECT
    settled.vessel_id,
    settled.settled_ts,
    least(settled.settled_ts, min(events.start_ts)) AS cut_ts
FROM {settled}
LEFT JOIN {events} ON settled.vessel_id = events.vessel_id AND settled.settled_ts <= events.end_ts
GROUP BY settled.vessel_id, settled.settled_ts;

-- step: cuts. The same for every track that is read, under each id that its ship's tracks may have.
SELECT * FROM {ship_cuts}
UNION ALL
SELECT
    whole_ids.vessel_id
    || CASE WHEN numbers.track_no > 1 THEN '#' || numbers.track_no ELSE '' END AS vessel_id,
    TIMESTAMP '-infinity' AS settled_ts,
    TIMESTAMP '-infinity' AS cut_ts
FROM {whole_ids}
CROSS JOIN range(1, $most_tracks + 1) AS numbers (track_no);

-- step: contexts. One row per active ship, with the start of what the new results depend on: the stops and
-- calls that reach the cut, and the stops since the last call that may count as waiting for the next.
WITH last_calls AS (
    SELECT
        ship_cuts.vessel_id,
        ship_cuts.cut_ts,
        coalesce(max(calls.start_ts), TIMESTAMP '-infinity') AS call_ts
    FROM {ship_cuts}
    LEFT JOIN {calls} ON ship_cuts.vessel_id = calls.vessel_id AND ship_cuts.cut_ts > calls.start_ts
    GROUP BY ship_cuts.vessel_id, ship_cuts.cut_ts
),

earlier AS (
    SELECT
        events.*,
        events.end_ts >= last_calls.cut_ts AS reaches_cut,
        events.kind = 'call' OR coalesce(
            events.start_ts > to_seconds($approach_s) + lag(events.end_ts) OVER (
                PARTITION BY events.vessel_id, events.kind ORDER BY events.start_ts
            ),
            TRUE
        ) AS begins_waiting
    FROM {events}
    INNER JOIN last_calls ON events.vessel_id = last_calls.vessel_id
    WHERE
        events.kind <> 'trip' AND events.start_ts < last_calls.cut_ts AND events.end_ts >= last_calls.call_ts
)

SELECT
    ship_cuts.vessel_id,
    least(
        ship_cuts.cut_ts,
        min(earlier.start_ts) FILTER (earlier.reaches_cut),
        CASE
            WHEN max(earlier.end_ts) + to_seconds($approach_s) >= ship_cuts.cut_ts
                THEN max(earlier.start_ts) FILTER (earlier.begins_waiting)
        END
    ) AS context_ts
FROM {ship_cuts}
LEFT JOIN earlier ON ship_cuts.vessel_id = earlier.vessel_id
GROUP BY ship_cuts.vessel_id, ship_cuts.cut_ts;

-- step: starts. One row per id that is read. Cleaning and the search for stops need some fixes to warm up on.
SELECT
    contexts.vessel_id,
    coalesce(max(heard.hour_ts, $warming_hours)[$warming_hours], TIMESTAMP '-infinity') AS first_ts
FROM {contexts}
LEFT JOIN {heard}
    ON contexts.vessel_id = heard.vessel_id AND heard.hour_ts + to_seconds($warming_s) < contexts.context_ts
GROUP BY contexts.vessel_id
UNION ALL
SELECT
    vessel_id,
    TIMESTAMP '-infinity' AS first_ts
FROM {whole_ids};

-- step: beyond_horizon. One row per id that may need fixes from before the horizon.
SELECT DISTINCT starts.vessel_id
FROM {starts}
INNER JOIN {hulls} ON starts.vessel_id = hulls.vessel_id
WHERE starts.first_ts < $horizon_ts AND hulls.first_ts < $horizon_ts;

-- step: near_positions (view). The loaded rows of each id from its start on. This scan skips the earlier
-- blocks.
SELECT positions.*
FROM {positions}
INNER JOIN {starts} ON positions.vessel_id = starts.vessel_id AND positions.ts >= starts.first_ts
WHERE positions.ts >= $horizon_ts;

-- step: recent_positions (unless far_ids).
SELECT * FROM {near_positions};

-- step: recent_positions (when far_ids). With those before the horizon. This scan skips the other ships'
-- rows.
SELECT * FROM {near_positions}
UNION ALL
SELECT positions.*
FROM {positions}
INNER JOIN {starts} ON positions.vessel_id = starts.vessel_id AND positions.ts >= starts.first_ts
WHERE positions.ts < $horizon_ts AND list_contains($far_ids, positions.vessel_id);
