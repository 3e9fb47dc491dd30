-- Joins the new ticks of an online run to what the state carries, for the stages that a batch run uses.
-- The state names ships by id, and each piece of input numbers them anew.
-- inputs: new_ticks(track_no, tick, lon, lat), new_vessels(track_no, vessel_id),
--     new_points(track_no, tick, x, y, z), stored_points(vessel_id, tick, x, y, z),
--     stored_live(kind, members, start_tick, is_announced), next_live(members, start_tick)
-- outputs: vessels, ticks, history, searched, live, needed_since, points_to_store
-- portable: no

-- step: vessels. One row per track, with a number that sorts as its id does.
WITH ids AS (
    SELECT vessel_id FROM {new_vessels}
    UNION
    SELECT vessel_id FROM {stored_points}
    WHERE tick >= $first_tick
)

SELECT
    CAST(row_number() OVER (ORDER BY vessel_id) AS INTEGER) AS track_no,
    vessel_id
FROM ids
ORDER BY track_no;

-- step: ticks (view). The ticks that were not final before, under those numbers.
SELECT
    vessels.track_no,
    new_ticks.tick,
    new_ticks.lon,
    new_ticks.lat
FROM {new_ticks}
INNER JOIN {new_vessels} ON new_ticks.track_no = new_vessels.track_no
INNER JOIN {vessels} ON new_vessels.vessel_id = vessels.vessel_id
WHERE new_ticks.tick > $earlier_tick;

-- step: history (view). The new points, and the stored ones since each ship's oldest live group began.
SELECT * FROM {new_points}
UNION ALL
SELECT
    vessels.track_no,
    stored_points.tick,
    stored_points.x,
    stored_points.y,
    stored_points.z
FROM {stored_points}
INNER JOIN {vessels} ON stored_points.vessel_id = vessels.vessel_id;

-- step: searched. The points of this run's shard, which overlaps the last run's.
SELECT * FROM {history}
WHERE tick >= $first_tick;

-- step: live (view). The groups that the last run left alive, as the tracker takes them.
WITH numbers AS (
    SELECT map(list(vessel_id), list(track_no)) AS by_id FROM {vessels}
)

SELECT
    stored_live.kind,
    list_transform(stored_live.members, lambda vessel_id: numbers.by_id[vessel_id]) AS members,
    stored_live.start_tick,
    CAST($earlier_tick AS BIGINT) AS end_tick,
    stored_live.is_announced
FROM {stored_live}
CROSS JOIN numbers;

-- step: needed_since. One row per ship in a group that is still alive, with the start of its oldest.
SELECT
    vessel_id,
    min(start_tick) AS start_tick
FROM (
    SELECT
        unnest(members) AS vessel_id,
        start_tick
    FROM {next_live}
) AS memberships
GROUP BY vessel_id;

-- step: points_to_store (view). The points that have just become final, and that the next run needs for its
-- overlap or to measure a live group.
SELECT
    vessels.vessel_id,
    new_points.tick,
    new_points.x,
    new_points.y,
    new_points.z
FROM {new_points}
INNER JOIN {vessels} ON new_points.track_no = vessels.track_no
LEFT JOIN {needed_since} ON vessels.vessel_id = needed_since.vessel_id
WHERE new_points.tick <= $final_tick AND new_points.tick >= least($next_first_tick, needed_since.start_tick);
