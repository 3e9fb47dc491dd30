-- One row a length of the list of suggestions: in how many cases the hidden item was on it.
WITH tops AS (
    SELECT CAST(unnest($tops) AS BIGINT) AS top
)

SELECT
    $method AS method,
    t.top,
    count(*) AS cases,
    count(*) FILTER (WHERE r.rank <= t.top) AS hits
FROM questions AS q
CROSS JOIN tops AS t
LEFT JOIN ranked AS r ON q.question = r.question AND q.hidden_item = r.item
GROUP BY t.top
