-- A row of new input. It is late if it is too far behind the newest time before it: in a feed, that of the
-- rows before it, and in a file, whose order means nothing, that of the earlier runs.
-- One wrong date must not make all later rows late. So a time counts as the newest only once that day, or one
-- of the two before it, has a witness: another ship, or the newest time so far.
WITH numbered AS MATERIALIZED (
    SELECT
        *,
        epoch_s // 86400 AS day,
        CASE WHEN $is_feed THEN row_number() OVER () ELSE 0 END AS row_no
    FROM raw_positions
),

heard AS (
    SELECT
        numbered.day,
        numbered.ship,
        raw_ships.vessel_id,
        min(numbered.row_no) AS row_no
    FROM numbered
    INNER JOIN raw_ships ON numbered.ship = raw_ships.ship
    GROUP BY ALL
),

candidates AS (
    SELECT
        day,
        vessel_id,
        row_no
    FROM heard
    UNION ALL
    SELECT
        epoch_s // 86400 AS day,
        vessel_id,
        0 AS row_no
    FROM clusters_state.waiting
    UNION ALL
    SELECT
        coalesce(CAST($newest_s AS BIGINT) // 86400, arg_min(day, (row_no, day))) AS day,
        NULL AS vessel_id,
        0 AS row_no
    FROM heard
),

witnesses AS (
    SELECT
        day,
        vessel_id,
        min(row_no) AS from_row_no
    FROM candidates
    GROUP BY day, vessel_id
    QUALIFY row_number() OVER (PARTITION BY day ORDER BY from_row_no, vessel_id) <= 2
),

witnessed AS (
    SELECT
        heard.day,
        heard.ship,
        heard.vessel_id,
        min(witnesses.from_row_no) AS from_row_no
    FROM heard
    LEFT JOIN witnesses
        ON
            witnesses.day BETWEEN heard.day - 2 AND heard.day
            AND heard.vessel_id IS DISTINCT FROM witnesses.vessel_id
    GROUP BY ALL
),

clocked AS (
    SELECT
        numbered.*,
        witnessed.vessel_id,
        CASE WHEN numbered.row_no >= witnessed.from_row_no THEN numbered.epoch_s END AS clock_s
    FROM numbered
    INNER JOIN witnessed ON numbered.day = witnessed.day AND numbered.ship = witnessed.ship
)

SELECT
    vessel_id,
    epoch_s,
    lon,
    lat,
    sog,
    coalesce(
        epoch_s < greatest(
            CASE WHEN $is_feed THEN max(clock_s) OVER (ORDER BY row_no ROWS UNBOUNDED PRECEDING) END,
            $newest_s
        ) - $lateness_s,
        FALSE
    ) AS is_late,
    clock_s
FROM clocked
