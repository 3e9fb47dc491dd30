-- A step of a long enough meeting of two ships. Step less rank stays the same while no step is missed.
WITH ranked AS (
    SELECT
        *,
        step - row_number() OVER (PARTITION BY ship_a, ship_b ORDER BY step) AS meeting
    FROM close_pairs
),

long_meetings AS (
    SELECT
        ship_a,
        ship_b,
        meeting
    FROM ranked
    GROUP BY ALL
    HAVING count(*) > $min_steps
)

SELECT * FROM ranked
SEMI JOIN long_meetings
    ON
        ranked.ship_a = long_meetings.ship_a AND ranked.ship_b = long_meetings.ship_b
        AND ranked.meeting = long_meetings.meeting
