-- Holds out some inspections, hides one item of each, and counts how often the suggestions hold it.
-- inputs: inspections(inspection_id, inspection_date), deficiencies(inspection_id, code, code_number),
--     profile_clues(inspection_id, clue, kind), ranked(question, rank, item_no)
-- outputs: split_date, training, training_deficiencies, training_clues, questions, question_clues, hits,
--     evaluation, printed
-- portable: no

-- step: split_date (view). One row: the last day of the earlier four fifths of the inspections, if most have
-- a date and some are later.
SELECT
    CASE
        WHEN
            2 * count(inspection_date) > count(*)
            AND quantile_disc(inspection_date, 0.8) < max(inspection_date)
            THEN quantile_disc(inspection_date, 0.8)
    END AS last_day
FROM {inspections};

-- step: split. One row per inspection. It is held out if it is later than $last_day or, without that, in a
-- seeded fifth. In a split by date, an inspection with no date is on neither side.
SELECT
    inspection_id,
    CASE
        WHEN CAST($last_day AS DATE) IS NULL THEN md5(concat($seed, ':', inspection_id)) < '3333'
        ELSE inspection_date > $last_day
    END AS is_held_out
FROM {inspections};

-- step: training. The inspections to learn from.
SELECT inspection_id FROM {split}
WHERE NOT is_held_out;

-- step: training_deficiencies (view). Their deficiencies.
SELECT
    d.inspection_id,
    d.code_number
FROM {deficiencies} AS d
SEMI JOIN {training} ON d.inspection_id = training.inspection_id;

-- step: training_clues (view). The clues from their profiles.
SELECT
    c.inspection_id,
    c.clue
FROM {profile_clues} AS c
SEMI JOIN {training} ON c.inspection_id = training.inspection_id;

-- step: held_out_items. One row per distinct item of a held-out inspection.
SELECT DISTINCT
    d.inspection_id,
    left(d.code, $digits) AS item
FROM {deficiencies} AS d
SEMI JOIN {split} ON d.inspection_id = split.inspection_id AND split.is_held_out;

-- step: questions. One row per case: a held-out inspection with two or more items, of which one is hidden.
WITH cases AS (
    SELECT
        inspection_id,
        list(item) AS items,
        md5(concat('case:', $seed, ':', inspection_id)) AS draw
    FROM {held_out_items}
    GROUP BY inspection_id
    HAVING count(*) > 1
    ORDER BY draw
    LIMIT $max_cases
)

SELECT
    row_number() OVER (ORDER BY cases.draw) AS question,
    cases.inspection_id,
    min_by(i.item, md5(concat($seed, ':', cases.inspection_id, ':', i.item))) AS hidden_item
FROM cases, unnest(cases.items) AS i (item)
GROUP BY cases.inspection_id, cases.draw;

-- step: question_clues. One row per clue to a hidden item: the inspection's other items, and its profile.
SELECT
    questions.question,
    i.item AS clue,
    'found' AS kind
FROM {questions}
INNER JOIN {held_out_items} AS i
    ON questions.inspection_id = i.inspection_id AND questions.hidden_item <> i.item
UNION ALL
SELECT
    questions.question,
    profile_clues.clue,
    profile_clues.kind
FROM {questions}
INNER JOIN {profile_clues} ON questions.inspection_id = profile_clues.inspection_id;

-- step: hits. One row per length of the list of suggestions: in how many cases the hidden item was on it.
WITH lengths AS (
    SELECT CAST(unnest($tops) AS BIGINT) AS top
)

SELECT
    $method AS method,
    lengths.top,
    count(*) AS cases,
    count(*) FILTER (WHERE ranked.rank <= lengths.top) AS hits
FROM {questions}
CROSS JOIN lengths
LEFT JOIN {ranked}
    ON questions.question = ranked.question AND CAST(questions.hidden_item AS INTEGER) = ranked.item_no
GROUP BY lengths.top;

-- step: evaluation. One row per method and length, against always suggesting the commonest items not yet
-- found.
SELECT
    h.method,
    h.top,
    h.cases,
    h.hits,
    h.hits / h.cases AS hit_rate,
    h.hits / nullif(commonest.hits, 0) AS times_commonest,
    wilson_low(h.hits, h.cases) AS hit_rate_low,
    wilson_high(h.hits, h.cases) AS hit_rate_high
FROM {hits} AS h
INNER JOIN {hits} AS commonest ON h.top = commonest.top AND commonest.method = 'commonest'
ORDER BY h.top, list_position($methods, h.method);

-- step: printed (view). For the printout.
SELECT
    top AS "List length",
    method,
    hits,
    printf('%.1f%% (%.1f to %.1f)', 100 * hit_rate, 100 * hit_rate_low, 100 * hit_rate_high) AS hit_rate,
    round(times_commonest, 2) AS "Times the commonest"
FROM {evaluation};
