-- One row: a fingerprint of the list of ports.
SELECT md5(coalesce(string_agg(concat_ws(',', port, lon, lat), ';' ORDER BY port, lon, lat), '')) AS digest
FROM ports
