-- Brings the tables of a state from version 1 to version 2.
-- inputs: waiting(vessel_id, epoch_s), trail(vessel_id, step, x, y, z),
--     old_live(kind, members, start_step, is_announced), old_flushed(fact, step),
--     old_ended(kind, members, start_step, end_step, distance_m, mean_speed_kn, path)
-- outputs: leaders, points, live, ended, flushed
-- portable: no

-- step: leaders. The latest ship of each hour. Version 1 had no leaders, but their rows are still waiting.
SELECT
    arg_max(vessel_id, epoch_s) AS vessel_id,
    max(epoch_s) AS epoch_s
FROM {waiting}
GROUP BY floor_div(epoch_s, 3600);

-- step: points. Version 1 called a tick a step.
SELECT * RENAME (step AS tick) FROM {trail};

-- step: live. The groups that are still alive.
SELECT * RENAME (start_step AS start_tick) FROM {old_live};

-- step: ended. The groups that have ended for good.
SELECT
    kind,
    members,
    start_step AS start_tick,
    end_step AS end_tick,
    distance_m,
    mean_speed_kn,
    list_sort(list_transform(path, lambda point: { 'tick': point.step, 'lon': point.lon, 'lat': point.lat }))
        AS path
FROM {old_ended};

-- step: flushed. The events that were printed at the end of an input.
SELECT * RENAME (fact AS event, step AS tick) FROM {old_flushed};
