-- One row a distinct thing that was stated about the ships, and whether the history has any rule from it.
SELECT
    concat_ws(' ', c.clue, n.name) AS text,
    c.clue IN (SELECT r.clue FROM clue_rules AS r) AS is_used
FROM question_clues AS c
LEFT JOIN item_names AS n ON c.clue = n.item
WHERE c.kind <> 'type and age'
UNION
SELECT
    replace(dimension, '_band', '') || '=' || stated AS text,
    FALSE AS is_used
FROM asked_profiles
WHERE value IS NULL
ORDER BY text
