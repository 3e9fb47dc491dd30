-- A doubtful fix, with the reason to reject it, if any. A spike loses a dispute with at most one other fix on
-- its side, or agrees with no fix at all. Three that agree are a ship: a second one, if the first goes on
-- reporting or was far away.
WITH judged AS (
    SELECT
        ship,
        fix_no,
        bool_or(is_same_second) AS is_same_second,
        bool_or(
            (agreeing = 1 AND witnesses > 3)
            OR (own_side <= 2 AND own_side < rival_side)
            OR (
                own_side <= 2 AND own_side = rival_side
                AND (further_m2 > 0 OR (further_m2 = 0 AND rival_no < fix_no))
            )
        ) AS is_spike,
        bool_or(
            rival_no < fix_no AND rival_side >= 3 AND (rival_returns OR apart_m2 > square($far_m))
        ) AS is_other_ship
    FROM disputes
    GROUP BY ALL
)

SELECT
    doubtful.ship,
    doubtful.second_no,
    doubtful.epoch_s,
    doubtful.lon,
    doubtful.lat,
    doubtful.sog,
    doubtful.copies,
    doubtful.is_context,
    coalesce(judged.is_other_ship, FALSE) AS is_other_ship,
    CASE
        WHEN judged.is_spike AND judged.is_same_second THEN 'repeated ship and time'
        WHEN judged.is_spike THEN 'impossible speed'
        WHEN doubtful.is_kink THEN 'impossible acceleration'
    END AS reason
FROM doubtful
LEFT JOIN judged ON doubtful.ship = judged.ship AND doubtful.fix_no = judged.fix_no
