-- One row a code or category that has a name: from --codes, else from the input, else from the paper.
WITH offered AS (
    SELECT
        item,
        name,
        1 AS preference
    FROM listed_names
    UNION ALL
    SELECT
        item,
        name,
        2 AS preference
    FROM input_names
    UNION ALL
    SELECT
        unnest($items) AS item,
        unnest($names) AS name,
        3 AS preference
)

SELECT
    item,
    min_by(name, preference) AS name,
    min(preference) AS preference
FROM offered
GROUP BY item
