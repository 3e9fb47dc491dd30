-- Names codes and categories: from the `--codes` file, else from the input, else from the PSC paper.
-- inputs: code_list(code, name), input_names(item, name)
-- outputs: listed_names, names
-- portable: no

-- step: listed_names (when has_code_list). One row per code or category that the `--codes` file names.
SELECT
    lpad(code, CASE WHEN length(code) <= 2 THEN 2 ELSE 5 END, '0') AS item,
    min(name) AS name
FROM {code_list}
WHERE regexp_full_match(code, '\d{1,2}|\d{4,5}') AND name IS NOT NULL
GROUP BY ALL;

-- step: listed_names (view, unless has_code_list). No rows.
SELECT
    '' AS item,
    '' AS name
WHERE FALSE;

-- step: names. One row per code or category that has a name.
WITH offered AS (
    SELECT
        item,
        name,
        1 AS preference
    FROM {listed_names}
    UNION ALL
    SELECT
        item,
        name,
        2 AS preference
    FROM {input_names}
    UNION ALL
    SELECT
        unnest($paper_items) AS item,
        unnest($paper_names) AS name,
        3 AS preference
)

SELECT
    item,
    min_by(name, preference) AS name,
    min(preference) = 1 AS is_listed
FROM offered
GROUP BY item;
