-- The items of a line that white space divides. Some may be empty.
SELECT string_split(replace(line, chr(9), ' '), ' ') AS items
FROM text_lines
WHERE regexp_matches(line, '\S')
