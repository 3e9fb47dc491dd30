-- One row a set of this size, with the instances in which all its ships share a moment.
SELECT
    prefixes.itemset_id,
    count(DISTINCT spans.basket) AS instances
FROM shared_spans AS spans
INNER JOIN prefixes ON spans.prefix = prefixes.prefix
WHERE prefixes.size = $member
GROUP BY prefixes.itemset_id
