-- The forms in which ids and names are shown, and compared when a user searches for a ship.
-- The linter takes the parameters of a macro for the names of types.
-- noqa: disable=CP05

CREATE MACRO plain_id(typed) AS ltrim(lower(regexp_replace(typed, '[\s\pZ]', '', 'g')), '0');

CREATE MACRO plain_imo(typed) AS
nullif(regexp_extract(CAST(typed AS VARCHAR), '(?i)^\s*(?:imo\W*)?(\d{7})\s*$', 1), '');

CREATE MACRO plain_name(typed) AS
nullif(regexp_replace(lower(strip_accents(CAST(typed AS VARCHAR))), '[^\pL\pN]', '', 'g'), '');

-- A ship as a printed table names it.
CREATE MACRO ship_label(ship_id, ship_name) AS coalesce(ship_name || ' (' || ship_id || ')', ship_id);

-- All that a ship may be searched by, and all that a typed term may mean. They match if they share a key.
-- An id also finds its second track, `<id>#2`.
CREATE MACRO ship_keys(ship_id, ship_imo, ship_name) AS [
    'id ' || plain_id(ship_id),
    'id ' || plain_id(regexp_replace(ship_id, '#\d+$', '')),
    'imo ' || plain_imo(ship_imo),
    'name ' || plain_name(ship_name)
];

CREATE MACRO term_keys(typed) AS [
    'id ' || plain_id(typed),
    'id ' || plain_id(regexp_replace(typed, '^\s*mmsi\W*', '', 'i')),
    'imo ' || plain_imo(typed),
    'name ' || plain_name(typed)
];
