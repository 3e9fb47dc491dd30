-- A fix, a rival up to two places away that no ship could also have visited, and how the fixes around side
-- between them. The witnesses are four fixes each way, and six arrivals each way, which is where a second
-- ship that reports rarely shows. None is later than the look-ahead, so a live feed decides as a file does.
WITH arrivals AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY ship ORDER BY fix_no) AS arrival_no
    FROM doubtful
    WHERE is_arrival
),

near_arrivals AS (
    SELECT
        ship,
        arrival_no,
        fix_no AS arrival_fix_no,
        unnest(range(fix_no - 2, fix_no + 2)) AS fix_no
    FROM arrivals
),

judged AS (
    SELECT
        ship,
        fix_no,
        max(CASE WHEN arrival_fix_no <= fix_no THEN arrival_no ELSE arrival_no - 1 END) AS arrival_no
    FROM near_arrivals
    GROUP BY ALL
),

wanted_arrivals AS (
    SELECT
        ship,
        fix_no,
        unnest(range(arrival_no - 6, arrival_no + 7)) AS arrival_no
    FROM judged
),

called AS (
    SELECT
        ship,
        fix_no,
        unnest(range(fix_no - 4, fix_no + 5)) AS witness_no
    FROM judged
    UNION ALL
    SELECT
        wanted.ship,
        wanted.fix_no,
        arrivals.fix_no AS witness_no
    FROM wanted_arrivals AS wanted
    INNER JOIN arrivals ON wanted.ship = arrivals.ship AND wanted.arrival_no = arrivals.arrival_no
    WHERE abs(arrivals.fix_no - wanted.fix_no) > 4
),

witnesses AS MATERIALIZED (
    SELECT
        called.ship,
        called.fix_no,
        called.witness_no,
        witness.epoch_s,
        witness.x,
        witness.y,
        witness.z,
        witness.epoch_s = fix.epoch_s AS is_same_second,
        chord_m2(fix.x, fix.y, fix.z, witness.x, witness.y, witness.z) AS apart_m2,
        chord_m2(fix.x, fix.y, fix.z, witness.x, witness.y, witness.z) <= square($max_m_per_s * (abs(witness.epoch_s - fix.epoch_s) + 1)) AS agrees
    FROM called
    INNER JOIN doubtful AS fix ON called.ship = fix.ship AND called.fix_no = fix.fix_no
    INNER JOIN doubtful AS witness ON called.ship = witness.ship AND called.witness_no = witness.fix_no
    WHERE
        witness.epoch_s <= fix.epoch_s + $look_ahead_s
        AND (abs(called.witness_no - called.fix_no) <= 4 OR witness.epoch_s >= fix.epoch_s - $look_ahead_s)
),

testimony AS (
    SELECT
        rival.ship,
        rival.fix_no,
        rival.witness_no AS rival_no,
        rival.is_same_second,
        rival.apart_m2,
        witness.witness_no,
        witness.agrees,
        chord_m2(rival.x, rival.y, rival.z, witness.x, witness.y, witness.z)
        <= square($max_m_per_s * (abs(witness.epoch_s - rival.epoch_s) + 1)) AS agrees_with_rival,
        witness.apart_m2 - chord_m2(rival.x, rival.y, rival.z, witness.x, witness.y, witness.z) AS further_m2
    FROM witnesses AS rival
    INNER JOIN witnesses AS witness ON rival.ship = witness.ship AND rival.fix_no = witness.fix_no
    WHERE NOT rival.agrees AND abs(rival.witness_no - rival.fix_no) <= 2
)

SELECT
    ship,
    fix_no,
    rival_no,
    is_same_second,
    apart_m2,
    count(*) AS witnesses,
    count_if(agrees) AS agreeing,
    count_if(agrees AND NOT agrees_with_rival) AS own_side,
    count_if(agrees_with_rival AND NOT agrees) AS rival_side,
    bool_or(agrees_with_rival AND NOT agrees AND witness_no > fix_no) AS rival_returns,
    -- By the two fixes on either side of both. Two terms add up the same in any order.
    sum(
        CASE
            WHEN witness_no IN (least(fix_no, rival_no) - 1, greatest(fix_no, rival_no) + 1) THEN further_m2
            ELSE 0
        END
    ) AS further_m2
FROM testimony
GROUP BY ship, fix_no, rival_no, is_same_second, apart_m2
