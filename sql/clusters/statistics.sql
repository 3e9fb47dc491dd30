-- Counts the groups that other thresholds give. Whether a set of ships is a group over a span of time depends
-- on neither the minimum size nor the minimum duration, so one search at each distance serves them all.
-- inputs: measured(kind, distance_no, size, duration_s, distance_m, mean_speed_kn),
--     settings(kind, min_size, min_duration_s, link_distance_m, distance_no, varied)
-- outputs: extremes, sweep, sweep_curves
-- portable: no

-- step: extremes (view). One row: the largest size and the longest duration of any group.
SELECT
    max(size) AS size,
    max(duration_s) AS duration_s
FROM {measured};

-- step: counts. One row per setting.
WITH tallies AS (
    SELECT
        kind,
        distance_no,
        size,
        duration_s,
        count(*) AS n_groups,
        sum(CAST(round(distance_m * 1000) AS BIGINT)) AS distance_mm
    FROM {measured}
    WHERE coalesce(mean_speed_kn, 0) >= $min_speed_kn
    GROUP BY ALL
)

SELECT
    settings.varied,
    settings.kind,
    settings.min_size,
    settings.min_duration_s,
    settings.link_distance_m,
    CAST(coalesce(sum(tallies.n_groups), 0) AS BIGINT) AS n_groups,
    sum(tallies.size * tallies.n_groups) / sum(tallies.n_groups) AS mean_size,
    sum(tallies.duration_s * tallies.n_groups) / sum(tallies.n_groups) AS mean_duration_s,
    sum(tallies.distance_mm) / sum(tallies.n_groups) / 1e3 AS mean_distance_m,
    group_pattern(settings.kind) AS pattern
FROM {settings}
LEFT JOIN tallies
    ON
        settings.kind = tallies.kind AND settings.distance_no = tallies.distance_no
        AND settings.min_size <= tallies.size AND settings.min_duration_s <= tallies.duration_s
GROUP BY ALL;

-- step: sweep. One row per kind of group and combination of size, duration and distance.
SELECT * EXCLUDE (varied) FROM {counts}
WHERE varied IS NULL
ORDER BY kind, min_size, min_duration_s, link_distance_m;

-- step: sweep_curves. One threshold varies and the other two are the run's own, as in Figure 6 of the
-- EvolvingClusters paper.
SELECT
    kind,
    pattern,
    varied,
    CASE varied
        WHEN 'min_size' THEN min_size
        WHEN 'min_duration_s' THEN min_duration_s
        ELSE link_distance_m
    END AS value,
    n_groups,
    mean_distance_m
FROM {counts}
WHERE varied IS NOT NULL
ORDER BY kind, varied, value;
