-- One row a clue of a question, with its weight. Deficiencies found together repeat each other's news, so
-- each of k counts 1 / sqrt(k). Type and age count for little alone where they also count together.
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
FROM question_clues
WHERE list_contains($kinds, kind) AND clue IN (SELECT r.clue FROM clue_rules AS r)
