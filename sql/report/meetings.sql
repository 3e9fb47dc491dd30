-- Finds when and where the ships of recurring sets met. A meeting is an instance that holds all of a set's
-- ships.
-- inputs: instances(instance_id, vessel_id, slot_ts, lon, lat), sets(id, ships), ships(ship_no, vessel_id)
-- outputs: meetings, layers, places, visits
-- portable: no

-- step: members (view). One row per set and ship in it. Sets come best first.
SELECT
    id,
    row_number() OVER () AS set_rank,
    len(ships) AS size,
    unnest(ships) AS vessel_id
FROM {sets};

-- step: meetings (view). One row per meeting of a set.
SELECT
    members.id,
    instances.slot_ts,
    instances.lon,
    instances.lat
FROM {members}
INNER JOIN {instances} ON members.vessel_id = instances.vessel_id
GROUP BY members.id, members.size, instances.instance_id, instances.slot_ts, instances.lon, instances.lat
HAVING count(*) = members.size
ORDER BY ALL;

-- step: layers (view). An even sample of the instances, for the chart of space and time.
SELECT DISTINCT
    slot_ts,
    lon,
    lat
FROM {instances}
ORDER BY hash(slot_ts, lon, lat), slot_ts, lon, lat
LIMIT $most;

-- step: kept. The instances of as many ships as the page has room for, those of the best sets first.
WITH best_ranks AS (
    SELECT
        vessel_id,
        min(set_rank) AS set_rank
    FROM {members}
    GROUP BY vessel_id
),

fitting AS (
    SELECT best_ranks.vessel_id
    FROM best_ranks
    INNER JOIN {instances} ON best_ranks.vessel_id = instances.vessel_id
    GROUP BY best_ranks.vessel_id, best_ranks.set_rank
    QUALIFY sum(count(*)) OVER (ORDER BY best_ranks.set_rank, best_ranks.vessel_id) <= $most
)

SELECT
    ships.ship_no,
    CAST(epoch(instances.slot_ts) AS BIGINT) AS slot_s,
    instances.lon,
    instances.lat
FROM {instances}
SEMI JOIN fitting ON instances.vessel_id = fitting.vessel_id
INNER JOIN {ships} ON instances.vessel_id = ships.vessel_id;

-- step: places. One row per kept instance, numbered from 0 in order of time.
SELECT
    slot_s,
    lon,
    lat,
    row_number() OVER (ORDER BY slot_s, lon, lat) - 1 AS place_no
FROM {kept}
GROUP BY slot_s, lon, lat
ORDER BY place_no;

-- step: visits (view). One row per ship and kept instance that holds it.
SELECT
    kept.ship_no,
    places.place_no
FROM {kept}
INNER JOIN {places} ON kept.slot_s = places.slot_s AND kept.lon = places.lon AND kept.lat = places.lat
ORDER BY ALL;
