-- One row a possible rule with this many items on the left, and the best confidence of any shorter one.
-- Confidence is a 62-bit binary fraction here, which orders fractions of 31-bit counts exactly.
WITH own AS (
    SELECT
        node,
        antecedent,
        antecedent_size,
        consequent,
        count,
        antecedent_count,
        (count * 2147483648 // antecedent_count) * 2147483648
        + (count * 2147483648 % antecedent_count) * 2147483648 // antecedent_count AS confidence
    FROM splits
    WHERE antecedent_size = $size
),

shorter AS (
    SELECT
        own.antecedent,
        own.consequent,
        max(greatest(earlier.confidence, earlier.shorter_confidence)) AS confidence
    FROM own
    INNER JOIN links ON own.antecedent = links.node
    INNER JOIN judged_splits AS earlier
        ON links.subset = earlier.antecedent AND own.consequent = earlier.consequent
    WHERE links.size = $size
    GROUP BY own.antecedent, own.consequent
)

SELECT
    own.*,
    coalesce(shorter.confidence, 0) AS shorter_confidence
FROM own
LEFT JOIN shorter ON own.antecedent = shorter.antecedent AND own.consequent = shorter.consequent
