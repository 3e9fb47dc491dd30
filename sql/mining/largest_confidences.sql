-- One row for each count of a left side among the possible rules of the largest sets.
SELECT
    antecedent_count,
    CAST(sum(count) AS BIGINT) AS summed_count,
    count(*) AS rules
FROM splits
WHERE node IN (SELECT node FROM eligible WHERE size = (SELECT max(e.size) FROM eligible AS e))
GROUP BY antecedent_count
