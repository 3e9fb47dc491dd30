-- A second of a track that is near a suspect fix. The outermost only give context, and stay as they are.
WITH spread AS (
    SELECT
        ship,
        second_no,
        unnest(range(-7, 8)) AS shift
    FROM hops
    WHERE is_suspect
)

SELECT
    ship,
    CAST(second_no + shift AS INTEGER) AS second_no,
    min(abs(shift)) = 7 AS is_context
FROM spread
WHERE second_no + shift > 0
GROUP BY ALL
