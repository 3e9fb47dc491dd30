-- One row for each of the strongest edges of one setting's network, by Pearson's residual.
SELECT
    source,
    target,
    rule_id,
    rule_size,
    confidence,
    lift,
    count(*) OVER () AS edges
FROM psc.network
WHERE setting_id = $setting_id
ORDER BY (count - count / lift) / sqrt(count / lift) DESC, source ASC, target ASC
LIMIT $most
