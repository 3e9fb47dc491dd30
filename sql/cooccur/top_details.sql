-- The sets that most look like company, for the printout.
SELECT
    list_transform(top.items, lambda id: coalesce(names.by_id[id], id)) AS ships,
    top.size,
    top.count,
    top.days,
    round(top.together_share, 2) AS together_share,
    round(top.lon, 3) AS lon,
    round(top.lat, 3) AS lat
FROM (SELECT * FROM details ORDER BY rank LIMIT 10) AS top
CROSS JOIN display_names AS names
ORDER BY top.rank
