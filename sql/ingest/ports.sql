-- Splits the rows of a user's list of ports into ports and rejects.
-- inputs: parsed(port, country, lon, lat, _file, _row, _text), bad_lines(reason, file, row_number, row_text)
-- outputs: ports, rejects
-- portable: no

-- step: judged (view). Each row, with the reason to reject it, if there is one.
SELECT
    *,
    CASE
        WHEN isfinite(lon + lat) IS NOT TRUE THEN 'no position'
        WHEN abs(lon) > 180 OR abs(lat) > 90 THEN 'position out of range'
        WHEN port IS NULL THEN 'no name'
    END AS reason
FROM {parsed};

-- step: ports. One row per place of a port. Several rows with one name outline a large port.
SELECT
    port,
    country,
    lon,
    lat
FROM {judged}
WHERE reason IS NULL
ORDER BY ALL;

-- step: rejects. One row per row that cannot be used.
SELECT
    reason,
    _file AS file,
    _row AS row_number,
    _text AS row_text
FROM {judged}
WHERE reason IS NOT NULL
UNION ALL
SELECT * FROM {bad_lines}
ORDER BY file, row_number;
