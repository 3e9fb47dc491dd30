-- One row a clue of a question, with its weight. Deficiencies found together repeat each other's news, so
-- each of k counts 1 / sqrt(k).
SELECT
    question,
    clue,
    CASE kind
        WHEN 'found' THEN $found_weight / sqrt(count(*) OVER (PARTITION BY question, kind))
        WHEN 'port' THEN $port_weight
        ELSE $ship_weight
    END AS weight
FROM question_clues
WHERE list_contains($kinds, kind)
