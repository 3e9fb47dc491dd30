-- A kind of group at one size, duration and distance, as in Figure 6 of the paper. Whether a set and span is
-- a group depends on neither size nor duration, so one search at each distance serves them all.
WITH tallies AS (
    SELECT
        kind,
        level,
        size,
        duration_s,
        count(*) AS found,
        sum(CAST(round(distance_m * 1000) AS BIGINT)) AS distance_mm
    FROM travelled
    WHERE coalesce(mean_speed_kn, 0) >= $min_speed_kn
    GROUP BY ALL
)

SELECT
    settings.kind,
    settings.min_size,
    settings.min_duration_s,
    settings.link_distance_m,
    CAST(coalesce(sum(tallies.found), 0) AS BIGINT) AS n_groups,
    sum(tallies.size * tallies.found) / sum(tallies.found) AS mean_size,
    sum(tallies.duration_s * tallies.found) / sum(tallies.found) AS mean_duration_s,
    sum(tallies.distance_mm) / sum(tallies.found) / 1e3 AS mean_distance_m
FROM sweep_settings AS settings
LEFT JOIN tallies
    ON
        settings.kind = tallies.kind AND settings.level = tallies.level
        AND settings.min_size <= tallies.size AND settings.min_duration_s <= tallies.duration_s
GROUP BY settings.kind, settings.min_size, settings.min_duration_s, settings.link_distance_m
ORDER BY settings.kind, settings.min_size, settings.min_duration_s, settings.link_distance_m
