-- No rows: no rule has an empty left side.
SELECT
    antecedent,
    consequent,
    count AS confidence,
    count AS shorter_confidence
FROM splits
WHERE FALSE
