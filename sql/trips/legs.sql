-- Consecutive fixes in one zone of one port, and the run that they belong to: a stay in port or at sea.
-- On a port's rim a ship is where it was before, unless it came straight from a port too far off to touch.
WITH starts AS (
    SELECT
        fixes.ship,
        fixes.fix_no,
        fixes.epoch_s,
        fixes.hop_s,
        fixes.is_break,
        fixes.port_and_zone // 4 AS port_no,
        coalesce(fixes.hop_m > 2 * $exit_m, FALSE) AS is_elsewhere,
        CASE
            WHEN fixes.port_and_zone % 4 <> 1 THEN fixes.port_and_zone % 4 = 2
            WHEN fixes.fix_no = 1 THEN coalesce(earlier_runs.in_port, FALSE)
            WHEN fixes.hop_m > 2 * $exit_m THEN FALSE
        END AS known_in_port
    FROM fixes
    LEFT JOIN earlier_runs ON fixes.ship = earlier_runs.ship
    WHERE fixes.starts_leg
),

decided AS (
    SELECT
        *,
        coalesce(lead(fix_no) OVER track - 1, fix_no) AS last_fix_no,
        coalesce(lead(epoch_s - hop_s) OVER track, epoch_s) AS end_s,
        last_value(known_in_port IGNORE NULLS) OVER track AS in_port
    FROM starts
    WINDOW track AS (PARTITION BY ship ORDER BY fix_no)
),

marked AS (
    SELECT
        *,
        coalesce(in_port <> lag(in_port) OVER (PARTITION BY ship ORDER BY fix_no), TRUE)
        OR CASE WHEN in_port THEN is_elsewhere ELSE is_break END AS starts_run
    FROM decided
)

SELECT
    ship,
    fix_no AS first_fix_no,
    last_fix_no,
    epoch_s AS start_s,
    end_s,
    port_no,
    in_port,
    starts_run AND NOT is_break AS follows_on,
    max(CASE WHEN starts_run THEN fix_no END) OVER (PARTITION BY ship ORDER BY fix_no) AS run_fix_no
FROM marked
