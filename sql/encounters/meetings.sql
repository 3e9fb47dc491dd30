-- Finds the slow parts of the time that two ships spend close together.
-- inputs: points(track_no, tick, x, y, z), close_pairs(tick, track_a, track_b, apart_m2)
-- outputs: meetings, near_misses
-- portable: yes

-- step: together. One row per pair and tick. Gaps and islands: consecutive ticks share `tick - rank`.
SELECT
    track_a,
    track_b,
    tick,
    apart_m2,
    tick - row_number() OVER (PARTITION BY track_a, track_b ORDER BY tick) AS island
FROM {close_pairs};

-- step: islands. One row per unbroken time together.
SELECT
    track_a,
    track_b,
    island,
    count(*) - 1 AS length_ticks
FROM {together}
GROUP BY ALL;

-- step: movements. One row per tick of a long time together, with each ship's move since the tick before.
SELECT
    together.*,
    a.x + b.x AS x,
    a.y + b.y AS y,
    a.z + b.z AS z,
    sqrt(chord_m2(a.x, a.y, a.z, lag(a.x) OVER pair, lag(a.y) OVER pair, lag(a.z) OVER pair)) AS moved_a_m,
    sqrt(chord_m2(b.x, b.y, b.z, lag(b.x) OVER pair, lag(b.y) OVER pair, lag(b.z) OVER pair)) AS moved_b_m
FROM {together}
INNER JOIN {islands}
    ON
        together.track_a = islands.track_a AND together.track_b = islands.track_b
        AND together.island = islands.island
INNER JOIN {points} AS a ON together.track_a = a.track_no AND together.tick = a.tick
INNER JOIN {points} AS b ON together.track_b = b.track_no AND together.tick = b.tick
WHERE islands.length_ticks >= $min_ticks
WINDOW pair AS (PARTITION BY together.track_a, together.track_b, together.island ORDER BY together.tick);

-- step: slow_spells. One row per long spell that begins and ends with both ships slow.
-- A short burst of speed, as when one ship comes round, does not end it.
WITH slow_moves AS (
    SELECT
        track_a,
        track_b,
        island,
        tick,
        CASE WHEN tick - lag(tick) OVER pair <= 1 + $burst_ticks THEN 0 ELSE 1 END AS starts_spell
    FROM {movements}
    WHERE moved_a_m < $slow_move_m AND moved_b_m < $slow_move_m
    WINDOW pair AS (PARTITION BY track_a, track_b, island ORDER BY tick)
),

numbered AS (
    SELECT
        *,
        sum(starts_spell) OVER (PARTITION BY track_a, track_b, island ORDER BY tick) AS spell_no
    FROM slow_moves
)

SELECT
    track_a,
    track_b,
    island,
    min(tick) - 1 AS start_tick,
    max(tick) AS end_tick
FROM numbered
GROUP BY track_a, track_b, island, spell_no
HAVING max(tick) - min(tick) + 1 >= $min_ticks AND 2 * count(*) > max(tick) - min(tick) + 1;

-- step: joined_spells. The same, where spells of one pair with a short pause between them share a number.
WITH marked AS (
    SELECT
        *,
        CASE WHEN (start_tick - lag(end_tick) OVER pair) * $step_s < $merge_gap_s THEN 0 ELSE 1 END
            AS is_first
    FROM {slow_spells}
    WINDOW pair AS (PARTITION BY track_a, track_b ORDER BY start_tick)
)

SELECT
    *,
    sum(is_first) OVER (PARTITION BY track_a, track_b ORDER BY start_tick) AS meeting_no
FROM marked;

-- step: meetings. One row per encounter, in order of its start, at the middle of both ships' places.
WITH spell_ticks AS (
    SELECT
        movements.*,
        joined_spells.meeting_no,
        movements.tick > joined_spells.start_tick AS is_move
    FROM {joined_spells}
    INNER JOIN {movements}
        ON
            joined_spells.track_a = movements.track_a AND joined_spells.track_b = movements.track_b
            AND joined_spells.island = movements.island
    WHERE movements.tick BETWEEN joined_spells.start_tick AND joined_spells.end_tick
),

summed AS (
    SELECT
        track_a,
        track_b,
        min(tick) AS start_tick,
        max(tick) AS end_tick,
        count(CASE WHEN is_move THEN 1 END) AS together_ticks,
        median(sqrt(apart_m2)) AS apart_m,
        greatest(
            median(CASE WHEN is_move THEN moved_a_m END), median(CASE WHEN is_move THEN moved_b_m END)
        ) AS moved_m,
        -- Whole centimetres add up the same in any order.
        CAST(sum(floor_div(x, 0.01e0)) AS DOUBLE) AS x,
        CAST(sum(floor_div(y, 0.01e0)) AS DOUBLE) AS y,
        CAST(sum(floor_div(z, 0.01e0)) AS DOUBLE) AS z
    FROM spell_ticks
    GROUP BY track_a, track_b, meeting_no
)

SELECT
    row_number() OVER (ORDER BY start_tick, track_a, track_b) AS place_no,
    track_a,
    track_b,
    start_tick,
    end_tick,
    together_ticks,
    round(earth_lon(x, y), 6) AS lon,
    round(earth_lat(x, y, z), 6) AS lat,
    round(arc_m(square(apart_m)), 1) AS median_distance_m,
    moved_m / $step_s / $knot_m_per_s AS median_speed_kn
FROM summed;

-- step: near_misses (view). One row, which explains an empty result.
WITH speeds AS (
    SELECT greatest(median(moved_a_m), median(moved_b_m)) / $step_s / $knot_m_per_s AS speed_kn
    FROM {movements}
    GROUP BY track_a, track_b, island
)

SELECT
    (SELECT min(speed_kn) FROM speeds) AS slowest_kn,
    (SELECT max(length_ticks) * $step_s FROM {islands}) AS longest_together_s;
