-- Splits the frequent sets into the two sides of possible rules. Each side is a node of the prefix tree.
-- inputs: sets(node, parent, code, count, codes, surplus), eligible(node, size, generator),
--     subsets(node, size, removed, subset), items(code, label, count), left_only_items(item),
--     labels(by_code), narrower(node, antecedent, antecedent_size, consequent, last_code, is_target),
--     splits(node, antecedent, consequent, count, antecedent_count, consequent_count)
-- outputs: first_sides, wider_sides, counted, possible, largest_confidences, candidate_confidences,
--     best_rule, labelled
-- portable: yes

-- step: allowed_items (view, when left_only_items). One row per item that may be on the right of a rule.
SELECT items.*
FROM {items}
ANTI JOIN {left_only_items} ON items.label = left_only_items.item;

-- step: allowed_items (view, unless left_only_items). Every item.
SELECT * FROM {items};

-- step: right_items (view). One row per frequent one of them, with whether the user asked for rules about it.
SELECT
    code,
    $any_target OR list_contains($targets, label) AS is_target
FROM {allowed_items}
WHERE count >= $min_count;

-- step: first_sides (view). One row per set and item of it that could be the right side.
SELECT
    subsets.node,
    subsets.subset AS antecedent,
    subsets.size - 1 AS antecedent_size,
    CAST(subsets.removed AS BIGINT) AS consequent,
    subsets.removed AS last_code,
    right_items.is_target
FROM {subsets}
INNER JOIN {right_items} ON subsets.removed = right_items.code
WHERE subsets.size BETWEEN 2 AND $max_size AND (right_items.is_target OR $max_consequent > 1);

-- step: wider_sides. One row per split and later item that can move from its left side to its right.
SELECT
    narrower.node,
    subsets.subset AS antecedent,
    narrower.antecedent_size - 1 AS antecedent_size,
    sets.node AS consequent,
    subsets.removed AS last_code,
    narrower.is_target OR right_items.is_target AS is_target
FROM {narrower}
INNER JOIN {subsets} ON narrower.antecedent = subsets.node AND narrower.last_code < subsets.removed
INNER JOIN {right_items} ON subsets.removed = right_items.code
INNER JOIN {sets} ON narrower.consequent = sets.parent AND subsets.removed = sets.code
WHERE narrower.antecedent_size > 1;

-- step: counted. One row per possible rule. A left side that is no generator makes a rule redundant at once.
SELECT
    narrower.node,
    narrower.antecedent,
    narrower.antecedent_size,
    narrower.consequent,
    whole.count,
    antecedents.count AS antecedent_count,
    consequents.count AS consequent_count
FROM {narrower}
INNER JOIN {sets} AS whole ON narrower.node = whole.node
INNER JOIN {sets} AS antecedents ON narrower.antecedent = antecedents.node
INNER JOIN {sets} AS consequents ON narrower.consequent = consequents.node
WHERE narrower.is_target AND ($keep_redundant OR antecedents.surplus = 0);

-- step: possible (view). The possible rules of the sets that may give rules.
SELECT
    splits.*,
    eligible.size,
    eligible.generator
FROM {splits}
INNER JOIN {eligible} ON splits.node = eligible.node;

-- step: largest_confidences (view). One row per count of a left side among the rules of the largest sets.
SELECT
    antecedent_count,
    CAST(sum(count) AS BIGINT) AS summed_count,
    count(*) AS rules
FROM {possible}
WHERE size = (SELECT max(eligible.size) FROM {eligible})
GROUP BY antecedent_count;

-- step: candidate_confidences. One row per size and confidence, with the number of possible rules that have
-- it.
SELECT
    CAST(size AS BIGINT) AS size,
    count / antecedent_count AS confidence,
    count(*) AS rules
FROM {possible}
GROUP BY ALL
ORDER BY size ASC, confidence DESC;

-- step: best_rule (view). One row: the highest confidence and the highest lift.
SELECT
    max(count / antecedent_count) AS confidence,
    max(count / antecedent_count / consequent_count * $transactions) AS lift
FROM {possible};

-- step: coded. One row per rule, with the codes of its sides. It is stored so that the list of labels comes
-- last: a join would copy that list into every row.
SELECT
    antecedents.codes AS left_codes,
    consequents.codes AS right_codes,
    possible.count,
    possible.antecedent_count,
    possible.consequent_count,
    list_extract($denominators, least(possible.size, len($denominators))) AS denominator,
    possible.generator
FROM {possible}
INNER JOIN {sets} AS antecedents ON possible.antecedent = antecedents.node
INNER JOIN {sets} AS consequents ON possible.consequent = consequents.node;

-- step: labelled. The same with text in place of codes.
SELECT
    list_sort(list_transform(coded.left_codes, lambda c: labels.by_code[c - $rare_items])) AS antecedent,
    list_sort(list_transform(coded.right_codes, lambda c: labels.by_code[c - $rare_items])) AS consequent,
    coded.* EXCLUDE (left_codes, right_codes)
FROM {coded}
CROSS JOIN {labels};
