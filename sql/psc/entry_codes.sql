-- One row a distinct entry that says more than "none": its code, or null if it is malformed, and the text
-- beside the code. A code has five digits, or four where a spreadsheet dropped the zero.
WITH trimmed AS (
    SELECT
        entry,
        regexp_replace(entry, '^[\s\pZ\[{''"=]+|[\s\pZ\]}''";]+$', '', 'g') AS text
    FROM cell_entries
    GROUP BY entry
),

parted AS (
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
    entry,
    lpad(nullif(code_first.code || code_last.code, ''), 5, '0') AS code,
    CAST(code AS INTEGER) AS code_number,
    nullif(code_first.name || code_last.name, '') AS text
FROM parted
