-- The items of a line of CSV. Some may be empty.
SELECT
    CASE
        WHEN contains(line, '"')
            THEN list_transform(
                regexp_extract_all(line, '\s*"(?:[^"]|"")*"\s*(?:,|$)|[^,]+'),
                lambda cell: trim(replace(regexp_replace(cell, '^\s*"(.*)"\s*,?$', '\1'), '""', '"'))
            )
        WHEN contains(line, ' ') THEN list_transform(string_split(line, ','), lambda cell: trim(cell))
        ELSE string_split(line, ',')
    END AS items
FROM text_lines
WHERE regexp_matches(line, '[^\s,"]')
