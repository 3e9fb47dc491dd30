-- One row a way that the input writes one of the paper's ship types.
SELECT
    w.written,
    s.ship_type,
    s.ship_type_code
FROM written_types AS w
INNER JOIN ship_type_spellings AS s ON regexp_replace(lower(w.written), '[^\pL\pN]', '', 'g') = s.spelling
