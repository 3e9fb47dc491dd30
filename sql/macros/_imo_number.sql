-- An IMO number as an integer, with or without its prefix. AIS sends 0 for none.
CREATE OR REPLACE MACRO _imo_number(imo) AS
nullif(try_cast(regexp_extract(cast(imo AS varchar), '^\D*([0-9]+)\s*$', 1) AS bigint), 0)
