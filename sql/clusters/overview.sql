-- Sums up the groups, and lists the best of them.
-- inputs: groups(group_id, kind, pattern, members, size, start_ts, duration_s, distance_m, mean_speed_kn,
--     nearest_port, is_open, headway_m, travels_together), group_members(group_id, trip_class),
--     trips(class), chosen(group_id, rank)
-- outputs: totals, class_shares, furthest, top_groups, printed_groups, printed_classes
-- portable: no

-- step: totals (view). One row.
SELECT
    count(*) FILTER (WHERE kind = 'clique') AS flocks,
    count(*) FILTER (WHERE kind = 'connected') AS convoys,
    coalesce(max(size), 0) AS largest_size,
    count(*) FILTER (WHERE travels_together) AS travelling_groups,
    count(*) FILTER (WHERE is_open) AS open_groups
FROM {groups};

-- step: classes (view, when trips). One row per class of trip, with its share of all trips.
SELECT
    class,
    count(*) / sum(count(*)) OVER () AS share_of_trips
FROM {trips}
GROUP BY class;

-- step: classes (view, unless trips). Aligned positions belong to no trip.
SELECT
    '' AS class,
    0e0 AS share_of_trips
WHERE FALSE;

-- step: class_shares. One row per kind of group and class of trip, as in Figure 5 of the EvolvingClusters
-- paper.
WITH by_size AS (
    SELECT
        groups.kind,
        group_members.trip_class,
        groups.size,
        count(*) AS members
    FROM {group_members}
    INNER JOIN {groups} ON group_members.group_id = groups.group_id
    WHERE group_members.trip_class IS NOT NULL
    GROUP BY ALL
),

kinds AS (
    SELECT
        kind,
        count(*) AS n_groups
    FROM {groups}
    GROUP BY kind
)

SELECT
    kinds.kind,
    classes.class AS trip_class,
    CAST(coalesce(sum(by_size.members), 0) AS BIGINT) AS members,
    round(coalesce(sum(by_size.members / by_size.size), 0) / kinds.n_groups, 9) AS share_in_groups,
    classes.share_of_trips,
    group_pattern(kinds.kind) AS pattern
FROM kinds
CROSS JOIN {classes}
LEFT JOIN by_size ON kinds.kind = by_size.kind AND classes.class = by_size.trip_class
GROUP BY kinds.kind, kinds.n_groups, classes.class, classes.share_of_trips
ORDER BY kinds.kind, classes.class;

-- step: furthest (view). The groups that travel together come first, and then those whose middle moved
-- furthest. A flock comes before a convoy that equals it.
SELECT
    group_id,
    members
FROM {groups}
ORDER BY travels_together DESC, least(headway_m, distance_m) DESC, group_id ASC
LIMIT $most_groups;

-- step: top_groups (view). The groups that Python chose from `furthest`.
SELECT
    rank,
    group_id
FROM {chosen}
ORDER BY rank;

-- step: printed_groups (view). The first ten of them, for the printout.
SELECT
    groups.group_id,
    groups.pattern,
    groups.size,
    groups.start_ts,
    groups.duration_s,
    groups.headway_m / 1000 AS headway_km,
    groups.travels_together,
    groups.mean_speed_kn,
    groups.nearest_port,
    groups.members
FROM {top_groups}
INNER JOIN {groups} ON top_groups.group_id = groups.group_id
WHERE top_groups.rank <= 10
ORDER BY top_groups.rank;

-- step: printed_classes (view). The shares of the classes, for the printout.
SELECT
    pattern,
    trip_class,
    members,
    share_in_groups,
    share_of_trips
FROM {class_shares};
