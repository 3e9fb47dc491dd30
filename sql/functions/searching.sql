-- The forms in which ids and names are compared when a user searches for a ship.

CREATE MACRO plain_id(typed) AS ltrim(lower(regexp_replace(typed, '[\s\pZ]', '', 'g')), '0');

CREATE MACRO plain_imo(typed) AS
nullif(regexp_extract(CAST(typed AS VARCHAR), '(?i)^\s*(?:imo\W*)?(\d{7})\s*$', 1), '');

CREATE MACRO plain_name(typed) AS
nullif(regexp_replace(lower(strip_accents(CAST(typed AS VARCHAR))), '[^\pL\pN]', '', 'g'), '');
