-- Keeps the rules of one length that are more confident than every shorter rule with their right side.
-- The best confidence so far is carried from each left side to those with one item more.
-- inputs: rules(antecedent, antecedent_size, consequent, count, antecedent_count),
--     subsets(node, size, subset), shorter(antecedent, consequent, exact_confidence, best_shorter)
-- outputs: judged, improving
-- portable: yes

-- step: own (view). One row per rule with this many items on the left.
-- Confidence is a 62-bit binary fraction here, which orders fractions of 31-bit counts exactly.
SELECT
    *,
    (count * 2147483648 // antecedent_count) * 2147483648
    + (count * 2147483648 % antecedent_count) * 2147483648 // antecedent_count AS exact_confidence
FROM {rules}
WHERE antecedent_size = $size;

-- step: judged (unless shorter). No rule has an empty left side, so the shortest have nothing to beat.
SELECT
    *,
    CAST(0 AS BIGINT) AS best_shorter
FROM {own};

-- step: judged (when shorter). The same rules, with the best confidence of any shorter one.
WITH best AS (
    SELECT
        own.antecedent,
        own.consequent,
        max(greatest(shorter.exact_confidence, shorter.best_shorter)) AS confidence
    FROM {own}
    INNER JOIN {subsets} ON own.antecedent = subsets.node
    INNER JOIN {shorter} ON subsets.subset = shorter.antecedent AND own.consequent = shorter.consequent
    WHERE subsets.size = $size
    GROUP BY own.antecedent, own.consequent
)

SELECT
    own.*,
    coalesce(best.confidence, 0) AS best_shorter
FROM {own}
LEFT JOIN best ON own.antecedent = best.antecedent AND own.consequent = best.consequent;

-- step: improving (view). The rules that beat it.
SELECT * EXCLUDE (exact_confidence, best_shorter)
FROM {judged}
WHERE exact_confidence > best_shorter;
