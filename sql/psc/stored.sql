-- Gives the stored deficiencies and names the form that they have when they are read from files.
-- inputs: stored_deficiencies(inspection_id, code, ground_for_detention), stored_codes(code, name)
-- outputs: deficiencies, codes, input_names
-- portable: no

-- step: deficiencies (view). One row per deficiency.
SELECT
    inspection_id,
    code,
    CAST(code AS INTEGER) AS code_number,
    ground_for_detention
FROM {stored_deficiencies};

-- step: codes. One row per code that was found.
SELECT
    code,
    CAST(code AS INTEGER) AS code_number
FROM {stored_deficiencies}
GROUP BY code;

-- step: input_names (view). One row per code that has a name.
SELECT
    code AS item,
    name
FROM {stored_codes}
WHERE name IS NOT NULL;
