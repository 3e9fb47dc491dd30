-- Finds the ships that a user means by an id, an IMO number, a name or a ship type.
-- inputs: vessels(vessel_id, name, imo, ship_type)
-- outputs: matches, chosen, unmatched, known_types
-- portable: no

-- step: terms (view). One row per thing that the user typed, or that a watch list holds.
SELECT DISTINCT unnest(CAST($terms AS VARCHAR[])) AS term;

-- step: matches. One row per term and ship that it names.
WITH known_as AS (
    SELECT
        vessel_id,
        unnest(ship_keys(vessel_id, imo, name)) AS search_key
    FROM {vessels}
),

sought AS (
    SELECT
        term,
        unnest(term_keys(term)) AS search_key
    FROM {terms}
)

SELECT DISTINCT
    sought.term,
    known_as.vessel_id
FROM sought
INNER JOIN known_as ON sought.search_key = known_as.search_key;

-- step: chosen. One row per ship that is both named and of a wanted type, as far as either was asked.
SELECT DISTINCT vessel_id
FROM {vessels}
WHERE
    (len($terms) = 0 OR vessel_id IN (SELECT vessel_id FROM {matches}))
    AND (
        len($ship_types) = 0
        OR len(list_filter(
            CAST($ship_types AS VARCHAR[]), lambda wanted: contains(plain_name(ship_type), plain_name(wanted))
        )) > 0
    );

-- step: unmatched (view). One row per term that names no ship.
SELECT term FROM {terms}
ANTI JOIN {matches} ON terms.term = matches.term
ORDER BY term;

-- step: known_types (view). One row per ship type in the data, the commonest first.
SELECT ship_type FROM {vessels}
WHERE ship_type IS NOT NULL
GROUP BY ship_type
ORDER BY count(*) DESC, ship_type ASC;
