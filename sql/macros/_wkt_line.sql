-- An aggregate: the steps of `_wkt_step` as one line. A line needs two points, so a lone one is repeated.
CREATE OR REPLACE MACRO _wkt_line(step, ts) AS
'MULTILINESTRING ((' || string_agg(step, ', ' ORDER BY ts)
|| CASE WHEN count(*) = 1 THEN ', ' || min(step) ELSE '' END || '))'
