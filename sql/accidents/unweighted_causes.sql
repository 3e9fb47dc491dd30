-- One row a cause that the weights lack, the commonest first.
SELECT
    cause,
    records
FROM cause_counts
WHERE $has_weights AND cause NOT IN (SELECT given_weights.cause FROM given_weights)
ORDER BY records DESC, cause ASC
