-- Reads the deficiency codes. A code column has few distinct values, so each is parsed once.
-- inputs: code_rows(inspection_id, written, description, ground_for_detention, origin),
--     traced_rows(inspection_id, written, _file, _row, _text), bad_lines(reason, file, row_number, row_text)
-- outputs: written_codes, written_totals, totals, codes, listed, input_names, rejects
-- portable: no

-- step: written_values. One row per distinct value of the code column and its description.
SELECT
    written,
    description,
    count(*) AS n_rows,
    count(*) - count(inspection_id) AS rows_without_id
FROM {code_rows}
GROUP BY written, description;

-- step: written_codes. One row per entry of a value such as `7105`, `07105; 10111`, `['07105']` or
-- `07105 - Fire doors`, with its code and the text beside that. A code has five digits, or four where a
-- spreadsheet dropped the zero. A malformed entry has no code, and one that only says "none" has no row.
WITH lists AS (
    SELECT
        written,
        CASE
            WHEN regexp_full_match(written, '\d{4,5},0+') THEN [replace(written, ',', '.')]
            WHEN NOT regexp_matches(written, '\pL') THEN regexp_split_to_array(written, '[\s\pZ,;|/+]+')
            WHEN regexp_matches(written, '^\W*[\d.]+\W?\s*[;|\n]')
                THEN regexp_split_to_array(written, '[;|\n]')
            -- Among words, only a separator that a code follows starts an entry.
            ELSE string_split(
                regexp_replace(written, '[;|\n]\s*(\d{4,5}\b)|,\W*(\d{5}\b)', chr(31) || '\1\2', 'g'), chr(31)
            )
        END AS entries
    FROM {written_values}
    GROUP BY written
),

entries AS (
    SELECT
        written,
        len(entries) = 1 AS is_alone,
        unnest(entries) AS entry
    FROM lists
),

trimmed AS (
    SELECT
        entry,
        regexp_replace(entry, '^[\s\pZ\[{''"=]+|[\s\pZ\]}''";]+$', '', 'g') AS text
    FROM entries
    GROUP BY entry
),

parts AS (
    SELECT
        entry,
        regexp_extract(
            text, '(?s)^(0[1-9]\d{3}|[1-9]\d{3,4})(?:\.0+)?(?:$|[\s\pZ:,–—-]+((?:\d{1,3}\PL*)?\(?\pL.*))',
            ['code', 'name']
        ) AS code_first,
        regexp_extract(
            text, '(?s)^(\D*\pL\D*?)[\s:-]*[(\[\s](0[1-9]\d{3}|[1-9]\d{4})\)?$', ['name', 'code']
        ) AS code_last
    FROM trimmed
    WHERE NOT regexp_full_match(lower(text), '|0|-+|nil|none|null|nan|n/?a|no deficienc(y|ies)')
)

SELECT
    entries.written,
    entries.is_alone,
    lpad(nullif(parts.code_first['code'] || parts.code_last['code'], ''), 5, '0') AS code,
    CAST(code AS INTEGER) AS code_number,
    nullif(parts.code_first['name'] || parts.code_last['name'], '') AS name
FROM entries
INNER JOIN parts ON entries.entry = parts.entry;

-- step: written_totals. One row per value that has an entry.
SELECT
    written,
    count(code) AS n_codes,
    count(code) < count(*) AS is_malformed
FROM {written_codes}
GROUP BY written;

-- step: totals (view). One row, which accounts for the rows of the input.
SELECT
    coalesce(sum(v.n_rows), 0) AS n_rows,
    coalesce(sum(CASE WHEN t.is_malformed THEN v.n_rows ELSE v.rows_without_id END), 0) AS n_rejects,
    coalesce(sum((v.n_rows - v.rows_without_id) * t.n_codes), 0) AS n_listed
FROM {written_values} AS v
LEFT JOIN {written_totals} AS t ON v.written = t.written;

-- step: codes (view). One row per distinct code.
SELECT DISTINCT
    code,
    code_number
FROM {written_codes}
WHERE code IS NOT NULL;

-- step: listed (view). One row per deficiency, as often as the input lists it.
SELECT
    r.inspection_id,
    c.code,
    c.code_number,
    r.ground_for_detention,
    r.origin
FROM {code_rows} AS r
INNER JOIN {written_codes} AS c ON r.written = c.written
WHERE r.inspection_id IS NOT NULL AND c.code IS NOT NULL;

-- step: input_names (view). One row per code that the input names. The Tokyo MOU writes
-- `CATEGORY - name (who is responsible)` or `CATEGORY (name) (date)`, and only the name is wanted. The
-- commonest name wins, and then the shortest.
WITH texts AS (
    SELECT
        code,
        name AS text,
        FALSE AS is_description
    FROM {written_codes}
    UNION
    SELECT
        c.code,
        v.description AS text,
        TRUE AS is_description
    FROM {written_values} AS v
    INNER JOIN {written_codes} AS c ON v.written = c.written
    WHERE c.is_alone
),

names AS (
    SELECT
        code,
        regexp_replace(text, '\s*\((no responsibility of RO|[^()]*\([A-Z][A-Za-z ]*\))\)$', '') AS unsigned,
        regexp_extract(text, '^[A-Z][A-Z /,&-]+ \((.*?)\)(?: \([\d.]{10}\))?$', 1) AS bracketed,
        CASE
            WHEN bracketed <> '' AND is_description THEN bracketed
            ELSE regexp_replace(unsigned, '^[A-Z][A-Z /,&-]+ - ', '')
        END AS name
    FROM texts
    WHERE code IS NOT NULL AND text IS NOT NULL
)

SELECT
    code AS item,
    name
FROM names
WHERE name <> ''
GROUP BY code, name
QUALIFY row_number() OVER (PARTITION BY code ORDER BY count(*) DESC, length(name) ASC, name ASC) = 1;

-- step: rejects. One row per rejected row. The inspection and the other codes of a row with a malformed code
-- still count.
SELECT
    CASE WHEN inspection_id IS NULL THEN 'no inspection id' ELSE 'malformed code' END AS reason,
    _file AS file,
    CAST(_row AS BIGINT) AS row_number,
    _text AS row_text
FROM {traced_rows}
WHERE inspection_id IS NULL OR written IN (SELECT t.written FROM {written_totals} AS t WHERE t.is_malformed)
UNION ALL
SELECT
    reason,
    file,
    row_number,
    row_text
FROM {bad_lines}
ORDER BY file, row_number, row_text;
