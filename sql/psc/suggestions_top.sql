-- The first suggestions, for the printout.
SELECT
    ship,
    rank,
    item,
    coalesce(name, '(' || category_name || ')') AS name,
    round(score, 3) AS score,
    coalesce(antecedent, 'common on all ships') AS because,
    printf('%,d of %,d (%.1f%%)', count, antecedent_count, 100 * confidence) AS seen_in,
    printf('%.1f%%', 100 * base_rate) AS base_rate,
    round(lift, 2) AS lift
FROM suggestions
ORDER BY ship, rank
LIMIT 30
