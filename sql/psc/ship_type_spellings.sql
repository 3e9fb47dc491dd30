-- One row a way to write a ship type, in lower case with only its letters and digits.
WITH spellings AS (
    SELECT
        ship_type_code,
        ship_type,
        unnest(
            [ship_type_code, ship_type_code || '.0', ship_type] || string_split(other_spellings, ';')
        ) AS spelling
    FROM ship_types
)

SELECT DISTINCT
    ship_type_code,
    ship_type,
    regexp_replace(lower(spelling), '[^\pL\pN]', '', 'g') AS spelling
FROM spellings
WHERE spelling <> ''
