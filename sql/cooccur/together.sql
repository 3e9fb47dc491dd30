-- One row a set of this size, with the instances in which all its ships share a moment.
SELECT
    itemset_id,
    count(DISTINCT basket) AS instances
FROM shared_spans
WHERE size = $member
GROUP BY itemset_id
