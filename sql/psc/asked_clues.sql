-- One row a clue about a ship that was asked about: something found on it, or a part of its profile.
SELECT
    q.question,
    left(i.item, $digits) AS clue,
    'found' AS kind
FROM questions AS q
INNER JOIN asked_items AS i ON q.ship = i.ship
UNION
SELECT
    q.question,
    p.clue,
    p.kind
FROM questions AS q
INNER JOIN asked_profile_clues AS p ON q.ship = p.inspection_id
