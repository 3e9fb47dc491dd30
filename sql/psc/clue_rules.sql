-- One row a rule from a clue that some question has to an item seen with it.
-- Its confidence is smoothed by $smoothing inspections at the base rate. The log of the smoothed lift is
-- then gain + loss, where the loss is the same for all items, so a pair never seen needs no row.
WITH clues AS (
    SELECT
        inspection_id,
        item AS clue
    FROM level_items
    UNION ALL
    SELECT DISTINCT
        inspection_id,
        left(item, 2) AS clue
    FROM level_items
    WHERE length(item) > 2 AND left(item, 2) IN (SELECT q.clue FROM question_clues AS q)
    UNION ALL
    SELECT
        inspection_id,
        clue
    FROM profile_clues
),

wanted AS (
    SELECT *
    FROM clues
    WHERE
        clue IN (SELECT q.clue FROM question_clues AS q)
        AND inspection_id IN (SELECT l.inspection_id FROM learnt_from AS l)
),

totals AS (
    SELECT
        clue,
        count(*) AS clue_count
    FROM wanted
    GROUP BY clue
),

pairs AS (
    SELECT
        w.clue,
        i.item,
        count(*) AS count
    FROM wanted AS w
    INNER JOIN level_items AS i ON w.inspection_id = i.inspection_id
    GROUP BY w.clue, i.item
)

SELECT
    p.clue,
    p.item,
    p.count,
    t.clue_count,
    ln(1 + p.count / ($smoothing * b.base_rate)) AS gain,
    ln($smoothing / ($smoothing + t.clue_count)) AS loss
FROM pairs AS p
INNER JOIN totals AS t ON p.clue = t.clue
INNER JOIN base_rates AS b ON p.item = b.item
