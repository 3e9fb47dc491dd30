-- One row for each of the strongest edges of one setting's network.
SELECT
    *,
    count(*) OVER () AS edges
FROM psc.network
WHERE setting_id = $setting_id
ORDER BY confidence - confidence / lift DESC, source ASC, target ASC
LIMIT $most
