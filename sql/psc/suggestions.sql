-- Learns the rules from each clue to each item, and ranks the items for each question. An item is a code or a
-- category, held as its number.
-- inputs: deficiencies(inspection_id, code_number), profile_clues(inspection_id, clue),
--     questions(question, ship), question_clues(question, clue, kind), names(item, name)
-- outputs: base_rates, clue_rules, weighted_clues, ranked, suggestion_rules, suggestions, totals, printed
-- portable: no

-- step: items. One row per distinct item of a past inspection.
SELECT DISTINCT
    inspection_id,
    CAST(code_number // CASE WHEN $digits = 2 THEN 1000 ELSE 1 END AS INTEGER) AS item_no
FROM {deficiencies};

-- step: base_rates. One row per item, with the share of the inspections that have it.
SELECT
    item_no,
    lpad(CAST(item_no AS VARCHAR), CAST($digits AS INTEGER), '0') AS item,
    count(*) / $inspections AS base_rate
FROM {items}
GROUP BY item_no;

-- step: clues. One row per clue that some question has.
SELECT
    clue,
    CAST(row_number() OVER (ORDER BY clue) AS INTEGER) AS clue_no
FROM {question_clues}
GROUP BY clue;

-- step: clue_inspections. One row per such clue and past inspection that has it. AIS knows only the broad
-- types "tanker" and "cargo ship", and each of those stands for all of its types.
WITH broad_types AS (
    SELECT
        'ship_type=' || unnest($ais_types) AS broad,
        'ship_type=' || unnest($ship_types) AS narrow
),

meanings AS (
    SELECT
        clue_no,
        clue
    FROM {clues}
    UNION ALL
    SELECT
        clues.clue_no,
        replace(clues.clue, broad_types.broad, broad_types.narrow) AS clue
    FROM {clues}
    INNER JOIN broad_types ON split_part(clues.clue, ' & age_band=', 1) = broad_types.broad
),

found AS (
    SELECT
        clues.clue_no,
        base_rates.item_no,
        clues.clue <> base_rates.item AS is_category
    FROM {base_rates}
    INNER JOIN {clues} ON clues.clue IN (base_rates.item, left(base_rates.item, 2))
)

SELECT
    profile_clues.inspection_id,
    meanings.clue_no
FROM {profile_clues}
INNER JOIN meanings ON profile_clues.clue = meanings.clue
UNION ALL
SELECT
    items.inspection_id,
    found.clue_no
FROM {items}
INNER JOIN found ON items.item_no = found.item_no AND NOT found.is_category
UNION ALL
SELECT DISTINCT
    items.inspection_id,
    found.clue_no
FROM {items}
INNER JOIN found ON items.item_no = found.item_no AND found.is_category;

-- step: clue_rules. One row per rule from a clue to an item that was seen with it. Its confidence is smoothed
-- by $smoothing inspections at the base rate. The log of the smoothed lift is then gain + loss, where the
-- loss is the same for all items, so a pair that was never seen needs no row.
WITH totals AS (
    SELECT
        clue_no,
        count(*) AS clue_count
    FROM {clue_inspections}
    GROUP BY clue_no
),

pairs AS (
    SELECT
        c.clue_no,
        items.item_no,
        count(*) AS count
    FROM {clue_inspections} AS c
    INNER JOIN {items} ON c.inspection_id = items.inspection_id
    GROUP BY c.clue_no, items.item_no
)

SELECT
    clues.clue,
    pairs.item_no,
    pairs.count,
    totals.clue_count,
    ln(1 + pairs.count / ($smoothing * base_rates.base_rate)) AS gain,
    ln($smoothing / ($smoothing + totals.clue_count)) AS loss
FROM pairs
INNER JOIN totals ON pairs.clue_no = totals.clue_no
INNER JOIN {clues} ON pairs.clue_no = clues.clue_no
INNER JOIN {base_rates} ON pairs.item_no = base_rates.item_no;

-- step: weighted_clues. One row per clue of a question, with its weight. Deficiencies found together repeat
-- each other's news, so each of k counts 1 / sqrt(k). Type and age count for little alone where they count
-- together.
SELECT
    question,
    clue,
    CASE
        WHEN kind = 'found' THEN $found_weight / sqrt(count(*) OVER (PARTITION BY question, kind))
        WHEN kind = 'port' THEN $port_weight
        WHEN kind = 'type and age' THEN $joint_weight
        WHEN kind = 'type or age' AND bool_or(kind = 'type and age') OVER (PARTITION BY question)
            THEN $part_weight
        ELSE $ship_weight
    END AS weight
FROM {question_clues}
WHERE list_contains($kinds, kind) AND clue IN (SELECT r.clue FROM {clue_rules} AS r);

-- step: ranked. One row for each of the best $top items of the questions numbered $first to $last, without
-- those already found. Terms are summed as whole billionths, so that their order cannot change a rank.
WITH terms AS (
    SELECT
        CAST(q.question AS INTEGER) AS question,
        base_rates.item_no,
        ln(base_rates.base_rate) AS term
    FROM range($first, $last + 1) AS q (question)
    CROSS JOIN {base_rates}
    UNION ALL
    SELECT
        CAST(c.question AS INTEGER) AS question,
        r.item_no,
        c.weight * r.gain AS term
    FROM {weighted_clues} AS c
    INNER JOIN {clue_rules} AS r ON c.clue = r.clue
    WHERE c.question BETWEEN $first AND $last
),

summed AS (
    SELECT
        question,
        item_no,
        CAST(sum(CAST(term * 1e9 AS BIGINT)) AS BIGINT) AS billionths
    FROM terms
    GROUP BY question, item_no
),

found AS (
    SELECT
        c.question,
        base_rates.item_no
    FROM {question_clues} AS c
    INNER JOIN {base_rates} ON c.clue = base_rates.item
    WHERE c.question BETWEEN $first AND $last
),

best AS (
    SELECT
        summed.question,
        min_by(summed.item_no, summed.item_no - 100000 * summed.billionths, $top) AS item_nos,
        max(summed.billionths, $top) AS billionths,
        sum(exp(summed.billionths / 1e9)) AS all_odds
    FROM summed
    ANTI JOIN found ON summed.question = found.question AND summed.item_no = found.item_no
    GROUP BY summed.question
)

SELECT
    question,
    generate_subscripts(item_nos, 1) AS rank,
    unnest(item_nos) AS item_no,
    round(exp(unnest(billionths) / 1e9) / all_odds, 6) AS score
FROM best;

-- step: suggestion_rules. One row per rule that bears on a suggestion, with exact counts. `effect` is the
-- factor by which it changed the suggestion's odds, after smoothing and weighting.
SELECT
    questions.ship,
    ranked.rank,
    base_rates.item,
    r.clue AS antecedent,
    names.name AS antecedent_name,
    r.count,
    r.clue_count AS antecedent_count,
    r.count / r.clue_count AS confidence,
    base_rates.base_rate,
    r.count / r.clue_count / base_rates.base_rate AS lift,
    exp(c.weight * (r.gain + r.loss)) AS effect
FROM {ranked}
INNER JOIN {questions} ON ranked.question = questions.question
INNER JOIN {weighted_clues} AS c ON ranked.question = c.question
INNER JOIN {clue_rules} AS r ON c.clue = r.clue AND ranked.item_no = r.item_no
INNER JOIN {base_rates} ON ranked.item_no = base_rates.item_no
LEFT JOIN {names} ON r.clue = names.item
ORDER BY questions.ship ASC, ranked.rank ASC, effect DESC, antecedent ASC;

-- step: suggestions. One row per suggestion, with the rule that raised it most, unless it is merely common.
WITH strongest AS (
    SELECT *
    FROM {suggestion_rules}
    WHERE lift > 1
    QUALIFY row_number() OVER (PARTITION BY ship, item ORDER BY effect DESC, antecedent ASC) = 1
)

SELECT
    questions.ship,
    ranked.rank,
    base_rates.item,
    names.name,
    category.name AS category_name,
    ranked.score,
    strongest.antecedent,
    strongest.antecedent_name,
    strongest.count,
    strongest.antecedent_count,
    strongest.confidence,
    base_rates.base_rate,
    strongest.lift
FROM {ranked}
INNER JOIN {questions} ON ranked.question = questions.question
INNER JOIN {base_rates} ON ranked.item_no = base_rates.item_no
LEFT JOIN strongest ON questions.ship = strongest.ship AND base_rates.item = strongest.item
LEFT JOIN {names} ON base_rates.item = names.item
LEFT JOIN {names} AS category ON left(base_rates.item, 2) = category.item
ORDER BY questions.ship, ranked.rank;

-- step: totals (view). One row.
SELECT
    count(*) AS suggestions,
    min_by(concat_ws(' ', item, name), rank) FILTER (WHERE $is_one_ship) AS first_suggestion,
    count(DISTINCT item) FILTER (WHERE name IS NULL AND length(item) = 5) AS unnamed_codes
FROM {suggestions};

-- step: printed (view). The first suggestions, for the printout.
SELECT
    ship,
    rank,
    concat_ws(' ', item, coalesce(name, '(' || category_name || ')')) AS "Check",
    100 * score AS "Score (%)",
    coalesce(antecedent, $common) AS because,
    printf('%,d of %,d (%.1f%%)', count, antecedent_count, 100 * confidence) AS seen_in,
    100 * base_rate AS "Base rate (%)",
    round(lift, 2) AS lift
FROM {suggestions}
ORDER BY ship, rank
LIMIT 30;
