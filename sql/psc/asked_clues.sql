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
    p.dimension || '=' || p.value AS clue,
    CASE WHEN p.dimension = 'port' THEN 'port' ELSE 'ship' END AS kind
FROM questions AS q
INNER JOIN asked_profiles AS p ON q.ship = p.ship
WHERE p.value IS NOT NULL
