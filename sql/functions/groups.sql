-- Formulas of `clusters`.

-- The name of a kind of group. The column `kind` holds the graph term.
CREATE MACRO group_pattern(graph_term) AS CASE WHEN graph_term = 'clique' THEN 'flock' ELSE 'convoy' END;

-- A group's key leaves out its end, so it stays the same while more data makes the group last longer.
CREATE MACRO group_key(graph_term, vessel_ids, first_s) AS
content_key(concat_ws(chr(31), graph_term, first_s, vessel_ids));

-- Hashes that a file may keep. DuckDB's own `hash` can change from one version to the next.
CREATE MACRO id_hash(id_text) AS CAST(md5_number_lower(id_text) % 2147483647 AS bigint);

CREATE MACRO position_hash(hashed_id, seconds, lon_deg, lat_deg) AS
(hashed_id + seconds + CAST(lon_deg * 1e6 AS bigint) * 1000003 + CAST(lat_deg * 1e6 AS bigint) * 7919)
% 2147483647 * 1103515245 % 2147483647;
