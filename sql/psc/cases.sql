-- One row a held-out inspection with two or more items, and the one of them that is hidden.
WITH hidden AS (
    SELECT
        i.inspection_id,
        min_by(i.item, md5(concat($seed, ':', i.inspection_id, ':', i.item))) AS hidden_item,
        md5(concat('case:', $seed, ':', i.inspection_id)) AS draw
    FROM level_items AS i
    INNER JOIN split AS s ON i.inspection_id = s.inspection_id
    WHERE s.is_held_out
    GROUP BY i.inspection_id
    HAVING count(*) > 1
)

SELECT
    row_number() OVER (ORDER BY draw) AS question,
    inspection_id,
    hidden_item
FROM hidden
ORDER BY draw
LIMIT $max_cases
