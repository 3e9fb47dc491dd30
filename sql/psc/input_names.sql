-- One row a code that the input names. Tokyo MOU writes `CATEGORY - name (who is responsible)` or
-- `CATEGORY (name) (date)`, and only the name is wanted. The commonest name wins, then the shortest.
WITH texts AS (
    SELECT
        code,
        text,
        FALSE AS is_description
    FROM entry_codes
    UNION ALL
    SELECT
        c.code,
        trim(d.description) AS text,
        TRUE AS is_description
    FROM descriptions AS d
    INNER JOIN cell_codes AS c ON d.cell = c.cell
    WHERE c.is_alone
),

described AS (
    SELECT
        code,
        is_description,
        regexp_replace(text, '\s*\((no responsibility of RO|[^()]*\([A-Z][A-Za-z ]*\))\)$', '') AS unsigned,
        regexp_extract(text, '^[A-Z][A-Z /,&-]+ \((.*?)\)(?: \([\d.]{10}\))?$', 1) AS bracketed
    FROM texts
    WHERE code IS NOT NULL AND text IS NOT NULL
),

names AS (
    SELECT
        code,
        CASE
            WHEN bracketed <> '' AND is_description THEN bracketed
            ELSE regexp_replace(unsigned, '^[A-Z][A-Z /,&-]+ - ', '')
        END AS name
    FROM described
)

SELECT
    code AS item,
    name
FROM names
WHERE name <> ''
GROUP BY code, name
QUALIFY row_number() OVER (PARTITION BY code ORDER BY count(*) DESC, length(name) ASC, name ASC) = 1
