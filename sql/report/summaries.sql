-- The totals and chart points that the sections draw from stored results.
-- inputs: port_calls(port, port_id), encounters(encounter_id, vessel_a, vessel_b),
--     groups(group_id, kind, size), group_paths(group_id, ts, lon, lat), itemsets(size, count, support),
--     ranked(value, weight), network(source, target, rule_size, count, lift),
--     generations(generation, best_fitness, mean_fitness, entropy, rules), rejects(reason)
-- outputs: busiest_ports, commonest_pair, group_totals, groups_with_paths, support_curves, falling_curve,
--     strongest_edges, convergence, reject_reasons
-- portable: no

-- step: busiest_ports (view). One row per port, the busiest first. Two ports of one name stay apart.
SELECT
    port,
    count(*) AS calls
FROM {port_calls}
GROUP BY port, port_id
ORDER BY calls DESC, port ASC;

-- step: commonest_pair (view). One row: the two ships that met most often, and the number of pairs.
SELECT
    vessel_a,
    vessel_b,
    count(*) AS encounters,
    min(encounter_id) AS first_id,
    count(*) OVER () AS pairs
FROM {encounters}
GROUP BY vessel_a, vessel_b
ORDER BY count(*) DESC, vessel_a ASC, vessel_b ASC
LIMIT 1;

-- step: group_totals (view). One row: how many groups there are of each kind, and the largest.
SELECT
    count(*) FILTER (WHERE kind = 'clique') AS flocks,
    count(*) FILTER (WHERE kind = 'connected') AS convoys,
    max(size) AS largest_size,
    arg_max(group_id, (size, -group_id)) AS largest_id
FROM {groups};

-- step: groups_with_paths (view). One row per group, with the path of its middle thinned to about so many
-- points.
WITH thinned AS (
    SELECT *
    FROM {group_paths}
    WINDOW whole AS (PARTITION BY group_id)
    QUALIFY
        (row_number() OVER (PARTITION BY group_id ORDER BY ts) - 1) % ceil(count(*) OVER whole / $points) = 0
        OR ts = max(ts) OVER whole
),

paths AS (
    SELECT
        group_id,
        list(round(lon, 4) ORDER BY ts) AS path_lon,
        list(round(lat, 4) ORDER BY ts) AS path_lat
    FROM thinned
    GROUP BY group_id
)

SELECT
    groups.*,
    paths.path_lon,
    paths.path_lat
FROM {groups}
LEFT JOIN paths ON groups.group_id = paths.group_id;

-- step: support_curves (view). One row per point on the curve of support against rank, for each size of set.
-- A long curve keeps only ranks that grow by a constant factor, which is all that a logarithmic axis can
-- show.
WITH by_support AS (
    SELECT
        size,
        support,
        count,
        row_number() OVER (PARTITION BY size ORDER BY support DESC) AS rank,
        count(*) OVER (PARTITION BY size) AS sets
    FROM {itemsets}
)

SELECT
    size,
    rank,
    support,
    count
FROM by_support
WHERE rank IN (1, sets) OR floor(10 * ln(rank)) > floor(10 * ln(greatest(rank - 1, 1)))
ORDER BY size, rank;

-- step: falling_curve (view). Values from the highest down, each with the rank of the last of its `weight`
-- cases.
-- A long curve keeps one point for each step that the eye can see on either axis.
WITH points AS (
    SELECT
        value,
        sum(sum(weight)) OVER (ORDER BY value DESC) AS rank,
        sum(sum(weight)) OVER () AS cases,
        sum(sum(weight) * value) OVER () / sum(sum(weight)) OVER () AS mean,
        max(value) OVER () AS highest
    FROM {ranked}
    GROUP BY value
)

SELECT
    value,
    CAST(rank AS BIGINT) AS rank,
    mean
FROM points
WINDOW visible_step AS (PARTITION BY ceil($points * rank / cases), ceil($points * value / highest))
QUALIFY points.rank = max(points.rank) OVER visible_step
ORDER BY rank;

-- step: strongest_edges (view). The edges that are rules themselves come first, and then those that
-- exceed chance most, by Pearson's residual.
SELECT
    *,
    count(*) OVER () AS edges
FROM {network}
ORDER BY rule_size > 2, (count - count / lift) / sqrt(count / lift) DESC, source ASC, target ASC
LIMIT $most;

-- step: convergence (view). One row per generation of the genetic search, averaged over the runs that reached
-- it.
SELECT
    generation,
    count(*) AS runs,
    avg(best_fitness) AS best_fitness,
    avg(mean_fitness) AS mean_fitness,
    avg(entropy) AS entropy,
    avg(rules) AS rules
FROM {generations}
GROUP BY generation
QUALIFY
    (row_number() OVER (ORDER BY generation) - 1) % ceil(count(*) OVER () / $points) = 0
    OR generation = max(generation) OVER ()
ORDER BY generation;

-- step: reject_reasons (view). One row per reason for which rows were rejected.
SELECT
    reason,
    count(*) AS rejected
FROM {rejects}
GROUP BY reason
ORDER BY rejected DESC, reason ASC;
