-- Turns what is known about a ship into clues to its deficiencies, for past inspections and for the ships
-- that were asked about.
-- inputs: profiles(inspection_id, ship_type, flag, port, age_band, deadweight_band, tonnage_band),
--     history_values(dimension, value), stated(ship, dimension, stated, amount), found(ship, code),
--     asked_clues(inspection_id, clue, kind),
--     clue_rules(clue), names(item, name)
-- outputs: stated_by_options, found_by_options, profile_clues, known_values, distinctly_stated, matches,
--     asked_profiles, questions, question_clues, clue_uses
-- portable: no

-- step: stated_by_options (view). One row per part of the profile of the ship that the options describe.
SELECT
    $ship AS ship,
    unnest($dimensions) AS dimension,
    nullif(unnest($texts), '') AS stated,
    unnest(CAST($amounts AS DOUBLE[])) AS amount;

-- step: found_by_options (view). One row per deficiency that was found on it.
SELECT
    $ship AS ship,
    unnest(CAST($codes AS VARCHAR[])) AS code;

-- step: profile_clues (view). One row per known part of a profile. Types of ship age in their own ways, so
-- type and age together are a clue as well.
WITH parts AS NOT MATERIALIZED (SELECT * FROM {profiles}),

clues AS NOT MATERIALIZED (
    SELECT
        inspection_id,
        'ship_type=' || ship_type AS clue,
        'type or age' AS kind
    FROM parts
    UNION ALL
    SELECT
        inspection_id,
        'age_band=' || age_band AS clue,
        'type or age' AS kind
    FROM parts
    UNION ALL
    SELECT
        inspection_id,
        'ship_type=' || ship_type || ' & age_band=' || age_band AS clue,
        'type and age' AS kind
    FROM parts
    UNION ALL
    SELECT
        inspection_id,
        'port=' || port AS clue,
        'port' AS kind
    FROM parts
    UNION ALL
    SELECT
        inspection_id,
        unnest(
            ['flag=' || flag, 'deadweight_band=' || deadweight_band, 'tonnage_band=' || tonnage_band]
        ) AS clue,
        'ship' AS kind
    FROM parts
    WHERE coalesce(flag, deadweight_band, tonnage_band) IS NOT NULL
)

SELECT * FROM clues
WHERE clue IS NOT NULL;

-- step: known_values. One row per value that the history has.
SELECT
    dimension,
    value,
    count(*) AS inspections
FROM {history_values}
WHERE value IS NOT NULL
GROUP BY dimension, value;

-- step: distinctly_stated. One row per distinct part of a profile that was stated.
SELECT DISTINCT
    dimension,
    stated,
    amount
FROM {stated}
WHERE stated IS NOT NULL OR amount IS NOT NULL;

-- step: matches. One row per stated part of a ship's profile, with the history's value for it, if any. A ship
-- type or flag matches in any of its spellings, other text whatever its case, a port also by its first part,
-- and a number by its band.
WITH synonyms AS (
    SELECT
        given.synonym[1] AS dimension,
        given.synonym[2] AS stated,
        given.synonym[3] AS meant
    FROM unnest($synonyms) AS given (synonym)
),

candidates AS (
    SELECT
        s.*,
        coalesce(synonyms.meant, k.value) AS value,
        (lower(k.value) <> lower(s.stated), -k.inspections) AS preference
    FROM {distinctly_stated} AS s
    LEFT JOIN synonyms ON s.dimension = synonyms.dimension AND s.stated = synonyms.stated
    LEFT JOIN {known_values} AS k
        ON
            s.dimension = k.dimension AND s.dimension NOT IN ('ship_type', 'flag')
            AND lower(s.stated) IN (lower(k.value), lower(split_part(k.value, ',', 1)))
    WHERE s.amount IS NULL
    UNION ALL
    SELECT
        s.*,
        k.value,
        (FALSE, -band_start(k.value)) AS preference
    FROM {distinctly_stated} AS s
    LEFT JOIN {known_values} AS k
        ON s.dimension = k.dimension AND s.amount >= band_start(k.value) AND s.amount < band_end(k.value)
    WHERE s.amount IS NOT NULL
),

best AS (
    SELECT * FROM candidates
    QUALIFY row_number() OVER (PARTITION BY dimension, stated, amount ORDER BY preference, value) = 1
)

SELECT
    s.ship,
    s.dimension,
    coalesce(printf('%g', s.amount), s.stated) AS stated,
    best.value
FROM {stated} AS s
INNER JOIN best
    ON
        s.dimension = best.dimension
        AND s.stated IS NOT DISTINCT FROM best.stated AND s.amount IS NOT DISTINCT FROM best.amount
WHERE list_contains($dimensions, s.dimension);

-- step: asked_profiles (view). One row per ship with a profile, in the form of `profiles`.
SELECT
    ship AS inspection_id,
    min(value) FILTER (WHERE dimension = 'ship_type') AS ship_type,
    min(value) FILTER (WHERE dimension = 'flag') AS flag,
    min(value) FILTER (WHERE dimension = 'port') AS port,
    min(value) FILTER (WHERE dimension = 'age_band') AS age_band,
    min(value) FILTER (WHERE dimension = 'deadweight_band') AS deadweight_band,
    min(value) FILTER (WHERE dimension = 'tonnage_band') AS tonnage_band
FROM {matches}
GROUP BY ship;

-- step: questions. One row per ship that was asked about.
SELECT
    row_number() OVER (ORDER BY ship) AS question,
    ship
FROM {stated}
GROUP BY ship;

-- step: question_clues. One row per clue about such a ship: something found on it, or a part of its profile.
SELECT
    questions.question,
    left(found.code, $digits) AS clue,
    'found' AS kind
FROM {questions}
INNER JOIN {found} ON questions.ship = found.ship
UNION
SELECT
    questions.question,
    asked_clues.clue,
    asked_clues.kind
FROM {questions}
INNER JOIN {asked_clues} ON questions.ship = asked_clues.inspection_id;

-- step: clue_uses (view). One row per distinct thing that was stated, and whether the history has a rule from
-- it.
SELECT
    concat_ws(' ', c.clue, names.name) AS text,
    c.clue IN (SELECT t.clue FROM {clue_rules} AS t) AS is_used
FROM {question_clues} AS c
LEFT JOIN {names} ON c.clue = names.item
WHERE c.kind <> 'type and age'
UNION
SELECT
    replace(dimension, '_band', '') || '=' || stated AS text,
    FALSE AS is_used
FROM {matches}
WHERE value IS NULL
ORDER BY text;
