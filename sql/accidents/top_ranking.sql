-- The factors at the worst severity.
SELECT
    severity_name AS severity,
    rank,
    factor,
    round(mean_level, 2) AS mean_level,
    round(overall_mean_level, 2) AS overall,
    round(lift, 2) AS lift,
    round(same_rank_share, 2) AS same_rank_share
FROM ranking
WHERE ranking.severity IS NOT DISTINCT FROM (SELECT max(worst.severity) FROM ranking AS worst)
ORDER BY rank, factor
LIMIT 12
