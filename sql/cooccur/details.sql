-- When and where each set of ships met. The work is done on bitmaps, once per generator: every set occurs in
-- the same instances as its generator. `sql/mining/tree.sql` explains these terms.
-- inputs: sets(node, generator, codes), generators(node, codes), all_words(node, first_code, word, bits),
--     word_baskets(code, word, baskets), slot_bits(node, basket), bit_positions(basket, code, bit_no),
--     slot_totals(slot), meetings(node, slots, days, cell, end_baskets),
--     numbered(itemset_id, generator, codes), spans(basket, code, from_s, to_s),
--     together(itemset_id, instances), cell_centres(cell, lon, lat),
--     timed(itemset_id, first_ts, last_ts, together_share)
-- outputs: words, word_slots, generator_meetings, recurring, passing, most_slots, set_moments, details
-- portable: yes

-- step: words (view). One row per word of the bitmap of a generator to describe.
SELECT * FROM {all_words}
WHERE node IN (SELECT generators.node FROM {generators});

-- step: word_slots. The lists of `word_baskets` with the slot in place of the instance. The slot is written
-- as a word and a bit of a bitmap of slots, so that the many rows of the next step need no division.
SELECT
    code,
    word,
    list_transform(baskets, lambda basket: basket % $n_slots // 63 * 64 + basket % $n_slots % 63) AS baskets
FROM {word_baskets};

-- step: slot_words. One row per word of the bitmap of a generator's slots. `slot_bits` is decoded with those
-- lists.
SELECT
    node,
    basket >> 6 AS slot_word,
    bit_or(CAST(1 AS BIGINT) << (basket & 63)) AS bits,
    min(basket) AS first_bit,
    max(basket) AS last_bit
FROM {slot_bits}
GROUP BY node, basket >> 6;

-- step: slot_counts. One row per generator, with its number of slots, and its first and last.
SELECT
    node,
    CAST(sum(bit_count(bits)) AS BIGINT) AS slots,
    min(first_bit - slot_word) AS first_slot,
    max(last_bit - slot_word) AS last_slot
FROM {slot_words}
GROUP BY node;

-- step: day_counts. One row per generator, with the distinct days on which its slots start.
WITH days AS (
    SELECT
        slot // 63 AS slot_word,
        floor_div(slot * $slot_s + $origin_s, 86400) AS day,
        bit_or(CAST(1 AS BIGINT) << (slot % 63)) AS mask
    FROM {slot_totals}
    GROUP BY ALL
)

SELECT
    slot_words.node,
    count(DISTINCT days.day) AS days
FROM {slot_words}
INNER JOIN days ON slot_words.slot_word = days.slot_word
WHERE (slot_words.bits & days.mask) != 0
GROUP BY slot_words.node;

-- step: cell_counts. One row per generator and cell. A cell's instances are adjacent bits, which a mask picks
-- out.
WITH cells AS (
    SELECT
        code,
        bit_no // 63 AS word,
        basket // $n_slots AS cell,
        bit_or(CAST(1 AS BIGINT) << (bit_no % 63)) AS mask
    FROM {bit_positions}
    GROUP BY ALL
)

SELECT
    words.node,
    cells.cell,
    CAST(sum(bit_count(words.bits & cells.mask)) AS BIGINT) AS instances
FROM {words}
INNER JOIN cells ON words.first_code = cells.code AND words.word = cells.word
WHERE (words.bits & cells.mask) != 0
GROUP BY words.node, cells.cell;

-- step: main_cells. One row per generator, with the cell that has most of its instances.
WITH most AS (
    SELECT
        node,
        max(instances) AS instances
    FROM {cell_counts}
    GROUP BY node
)

SELECT
    cell_counts.node,
    min(cell_counts.cell) AS cell
FROM {cell_counts}
INNER JOIN most ON cell_counts.node = most.node
WHERE cell_counts.instances - most.instances = 0
GROUP BY cell_counts.node;

-- step: end_instances. One row per generator, with its instances in its first and last slot.
WITH ends AS (
    SELECT
        slot_counts.node,
        generators.codes[1] AS first_code,
        unnest([slot_counts.first_slot, slot_counts.last_slot]) AS slot
    FROM {slot_counts}
    INNER JOIN {generators} ON slot_counts.node = generators.node
),

of_first_ship AS (
    SELECT
        ends.node,
        bit_positions.basket,
        bit_positions.bit_no
    FROM ends
    INNER JOIN {bit_positions}
        ON ends.first_code = bit_positions.code AND ends.slot = bit_positions.basket % $n_slots
)

SELECT
    of_first_ship.node,
    list(of_first_ship.basket) AS end_baskets
FROM of_first_ship
INNER JOIN {words} ON of_first_ship.node = words.node AND of_first_ship.bit_no // 63 = words.word
WHERE (words.bits >> (of_first_ship.bit_no % 63)) & 1 = 1
GROUP BY of_first_ship.node;

-- step: generator_meetings (when with_details). One row per generator, under its codes, which no threshold
-- changes.
SELECT
    generators.codes,
    slot_counts.slots,
    day_counts.days,
    main_cells.cell,
    end_instances.end_baskets
FROM {generators}
INNER JOIN {slot_counts} ON generators.node = slot_counts.node
INNER JOIN {day_counts} ON generators.node = day_counts.node
INNER JOIN {main_cells} ON generators.node = main_cells.node
INNER JOIN {end_instances} ON generators.node = end_instances.node;

-- step: generator_meetings (unless with_details). The same with only the number of slots.
SELECT
    generators.codes,
    slot_counts.slots
FROM {generators}
INNER JOIN {slot_counts} ON generators.node = slot_counts.node;

-- step: recurring. One row per set whose ships met in enough distinct slots.
SELECT * FROM {sets}
WHERE generator IN (SELECT meetings.node FROM {meetings} WHERE meetings.slots >= $min_slots);

-- step: passing (view). One row per set whose ships did not, as on one passage through many cells.
SELECT * FROM {sets}
WHERE generator IN (SELECT meetings.node FROM {meetings} WHERE meetings.slots < $min_slots);

-- step: most_slots (view). One row: the most slots in which any set met.
SELECT coalesce(max(slots), 0) AS slots FROM {meetings};

-- step: set_times. One row per set, with the first and last fix of a member in its instances.
WITH ends AS (
    SELECT
        numbered.itemset_id,
        numbered.codes,
        unnest(meetings.end_baskets) AS basket
    FROM {numbered}
    INNER JOIN {meetings} ON numbered.generator = meetings.node
),

members AS (
    SELECT
        itemset_id,
        basket,
        unnest(codes) AS code
    FROM ends
)

SELECT
    members.itemset_id,
    utc_time(min(spans.from_s) + $together_s) AS first_ts,
    utc_time(max(spans.to_s)) AS last_ts
FROM members
INNER JOIN {spans} ON members.basket = spans.basket AND members.code = spans.code
GROUP BY members.itemset_id;

-- step: set_moments. One row per set, under its codes, with what depends on the times of all its members.
SELECT
    numbered.codes,
    set_times.first_ts,
    set_times.last_ts,
    coalesce(together.instances, 0) / numbered.count AS together_share
FROM {numbered}
INNER JOIN {set_times} ON numbered.itemset_id = set_times.itemset_id
LEFT JOIN {together} ON numbered.itemset_id = together.itemset_id;

-- step: details. One row per listed set. `timed` is `numbered` with the columns of `set_moments`.
SELECT
    timed.itemset_id,
    meetings.slots,
    meetings.days,
    timed.first_ts,
    timed.last_ts,
    cell_centres.lon,
    cell_centres.lat,
    timed.together_share
FROM {timed}
INNER JOIN {meetings} ON timed.generator = meetings.node
INNER JOIN {cell_centres} ON meetings.cell = cell_centres.cell;
