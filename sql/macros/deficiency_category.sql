-- The two-digit category of a deficiency code, given as text or as a number. Null for anything else.
-- Example: SELECT deficiency_category(7105), deficiency_category('07105')
CREATE OR REPLACE MACRO deficiency_category(code) AS
CASE
    WHEN regexp_full_match(trim(cast(code AS varchar)), '[0-9]{4,5}')
        THEN left(lpad(trim(cast(code AS varchar)), 5, '0'), 2)
END
