-- One row for each wanted set and each transaction that holds it. Words are read 9 bits at a time.
WITH set_bits AS (
    SELECT
        patterns.pattern,
        CAST(positions.bit AS INTEGER) AS bit
    FROM range(512) AS patterns (pattern)
    CROSS JOIN range(9) AS positions (bit)
    WHERE (patterns.pattern >> CAST(positions.bit AS INTEGER)) & 1 = 1
),

pieces AS (
    SELECT
        words.node,
        words.first_code,
        words.word * 63 + shifts.shift AS first_place,
        (words.bits >> shifts.shift) & 511 AS pattern
    FROM wanted_words AS words
    CROSS JOIN (VALUES (0), (9), (18), (27), (36), (45), (54)) AS shifts (shift)
    WHERE ((words.bits >> shifts.shift) & 511) != 0
),

places AS (
    SELECT
        pieces.node,
        pieces.first_code,
        pieces.first_place + set_bits.bit AS place
    FROM pieces
    INNER JOIN set_bits ON pieces.pattern = set_bits.pattern
)

SELECT
    places.node,
    placed.basket
FROM places
INNER JOIN placed ON places.first_code = placed.code AND places.place = placed.place
UNION ALL
SELECT
    wanted.node,
    entries.basket
FROM wanted
INNER JOIN items ON wanted.codes[1] = items.code
INNER JOIN entries ON items.item = entries.item
WHERE len(wanted.codes) = 1
