-- One row an entry of a distinct cell of the code column. A cell may be `7105`, `07105; 10111`, `['07105']`
-- or `07105 - Fire doors`.
WITH lists AS (
    SELECT
        cell,
        CASE
            WHEN regexp_full_match(cell, '\d{4,5},0+') THEN [replace(cell, ',', '.')]
            WHEN NOT regexp_matches(cell, '\pL') THEN regexp_split_to_array(cell, '[\s\pZ,;|/+]+')
            WHEN regexp_matches(cell, '^\W*[\d.]+\W?\s*[;|\n]') THEN regexp_split_to_array(cell, '[;|\n]')
            -- Among words, only a separator that a code follows starts an entry.
            ELSE string_split(
                regexp_replace(cell, '[;|\n]\s*(\d{4,5}\b)|,\W*(\d{5}\b)', chr(31) || '\1\2', 'g'), chr(31)
            )
        END AS entries
    FROM cells
)

SELECT
    cell,
    len(entries) = 1 AS is_alone,
    unnest(entries) AS entry
FROM lists
