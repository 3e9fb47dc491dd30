-- One row for each of the best $top items of the questions numbered $first to $last, less those found.
-- Terms are summed as whole billionths, so that their order cannot change a rank.
WITH terms AS (
    SELECT
        q.question,
        b.item,
        ln(b.base_rate) AS term
    FROM questions AS q
    CROSS JOIN base_rates AS b
    WHERE q.question BETWEEN $first AND $last
    UNION ALL
    SELECT
        c.question,
        r.item,
        c.weight * r.gain AS term
    FROM weighted_clues AS c
    INNER JOIN clue_rules AS r ON c.clue = r.clue
    WHERE c.question BETWEEN $first AND $last
),

summed AS (
    SELECT
        question,
        item,
        sum(CAST(term * 1e9 AS BIGINT)) / 1e9 AS log_odds
    FROM terms
    GROUP BY question, item
),

best AS (
    SELECT
        s.question,
        min_by(s.item, (-s.log_odds, s.item), $top) AS items,
        max(s.log_odds, $top) AS log_odds,
        sum(exp(s.log_odds)) AS all_odds
    FROM summed AS s
    ANTI JOIN question_clues AS c ON s.question = c.question AND s.item = c.clue
    GROUP BY s.question
)

SELECT
    question,
    generate_subscripts(items, 1) AS rank,
    unnest(items) AS item,
    round(exp(unnest(log_odds)) / all_odds, 6) AS score
FROM best
