-- A class of trips and a kind of group, as in Figure 5 of the paper: the class's mean share of a group's
-- members, beside its share of all trips.
WITH by_size AS (
    SELECT
        found.kind,
        members.trip_class,
        found.size,
        count(*) AS members
    FROM group_members AS members
    INNER JOIN described_groups AS found ON members.group_id = found.group_id
    WHERE members.trip_class IS NOT NULL
    GROUP BY ALL
),

kinds AS (
    SELECT
        kind,
        count(*) AS found
    FROM described_groups
    GROUP BY kind
),

classes AS (
    SELECT
        class,
        count(*) / sum(count(*)) OVER () AS share_of_trips
    FROM known_trips
    GROUP BY class
)

SELECT
    kinds.kind,
    classes.class AS trip_class,
    CAST(coalesce(sum(by_size.members), 0) AS BIGINT) AS members,
    round(coalesce(sum(by_size.members / by_size.size), 0) / kinds.found, 9) AS share_in_groups,
    classes.share_of_trips
FROM kinds
CROSS JOIN classes
LEFT JOIN by_size ON kinds.kind = by_size.kind AND classes.class = by_size.trip_class
GROUP BY kinds.kind, kinds.found, classes.class, classes.share_of_trips
ORDER BY kinds.kind, classes.class
