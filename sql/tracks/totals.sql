-- Counts what cleaning kept and removed, and lists the rejects.
-- inputs: linked(epoch_s), vessels(transmitter_no, station), removed(reason, vessel_id, epoch_s, lon, lat),
--     unread(reason, file, row_number, row_text)
-- outputs: totals, removed_counts, station_counts, none_removed, rejects
-- portable: yes

-- step: totals. One row.
SELECT
    count(*) AS fixes,
    min(epoch_s) AS first_s,
    max(epoch_s) AS last_s,
    (SELECT count(*) FROM {vessels} WHERE transmitter_no = 2) AS shared_ids
FROM {linked};

-- step: removed_counts (view). One row per reason, commonest first.
SELECT
    reason,
    count(*) AS positions
FROM {removed}
GROUP BY reason
ORDER BY positions DESC, reason ASC;

-- step: station_counts (view). One row per kind of station that is no ordinary ship.
SELECT
    station,
    count(*) AS tracks
FROM {vessels}
WHERE station <> 'ship'
GROUP BY station
ORDER BY station;

-- step: none_removed (view). Without cleaning, no position is removed.
SELECT
    '' AS reason,
    '' AS vessel_id,
    CAST(0 AS BIGINT) AS epoch_s,
    0e0 AS lon,
    0e0 AS lat
WHERE FALSE;

-- step: rejects (view). One row per input row that could not be read, or position that was removed.
SELECT
    reason,
    file,
    row_number,
    row_text,
    CAST(NULL AS VARCHAR) AS vessel_id,
    CAST(NULL AS TIMESTAMP) AS ts,
    CAST(NULL AS DOUBLE) AS lon,
    CAST(NULL AS DOUBLE) AS lat
FROM {unread}
UNION ALL
SELECT
    reason,
    NULL AS file,
    NULL AS row_number,
    NULL AS row_text,
    vessel_id,
    utc_time(epoch_s) AS ts,
    lon,
    lat
FROM {removed}
ORDER BY reason, file, row_number, row_text, vessel_id, ts, lon, lat;
