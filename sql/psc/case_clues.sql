-- One row a clue to a hidden item: the inspection's other items, and its profile.
SELECT
    q.question,
    i.item AS clue,
    'found' AS kind
FROM questions AS q
INNER JOIN level_items AS i ON q.inspection_id = i.inspection_id AND q.hidden_item <> i.item
UNION ALL
SELECT
    q.question,
    p.clue,
    p.kind
FROM questions AS q
INNER JOIN profile_clues AS p ON q.inspection_id = p.inspection_id
