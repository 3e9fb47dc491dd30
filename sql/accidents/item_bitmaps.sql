-- One row a word of the bitmap of an item in $items, whose place there is its number.
SELECT
    wanted.place - 1 AS item_number,
    seats.word,
    seats.records_per_bit,
    bit_or(seats.bit) AS bits
FROM unnest(CAST($items AS VARCHAR[])) WITH ORDINALITY AS wanted (item, place)
INNER JOIN pattern_items ON wanted.item = pattern_items.item
INNER JOIN seats ON pattern_items.pattern = seats.pattern
GROUP BY ALL
