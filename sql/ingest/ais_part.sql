-- Parses one part of an AIS input, and looks for signs that it was misread.
-- Python adds a column `_ais_<field>` to the input's own for each field that it has found.
-- inputs: traced(_fault), input, ids(written), fixes(ship, ts, lon, lat),
--     with_fields(_ais_ship_no, _ais_ts, _ais_lon, _ais_lat, _ais_station_type, _file_no, _row, _fault,
--     _text)
-- outputs: good_rows, with_text, parsed, contents, without_fillers, with_faults, untidy_ids, any_nan,
--     looks_swapped, moved_within_a_date
-- portable: no

-- step: good_rows (view). The rows by which the columns are judged.
SELECT * FROM {traced}
WHERE _fault IS NULL;

-- step: with_text (view). Typed rows, each with its values as one text. Only the rejects are ever read from
-- here.
SELECT
    COLUMNS('^_ais_(.*)') AS '\1',
    _file_no,
    _row,
    _fault,
    concat_ws($delimiter, unpack(coalesce(CAST(COLUMNS($names) AS VARCHAR), ''))) AS _text
FROM {with_fields};

-- step: parsed. Rows of text, typed and stored. Only a row that may be rejected has a note, with its fault
-- and its text. They share one column because even an empty column takes 16 bytes per row.
WITH judged AS (
    SELECT
        *,
        CASE WHEN _ais_ship_no IS NULL THEN parse_ship_text(_ais_id_text, $is_mmsi) END AS _ais_ship_text,
        is_placed(_ais_ts, _ais_lon, _ais_lat, $earliest) IS NOT TRUE AS _ais_is_unplaced,
        _ais_station_type IS NOT NULL OR (_ais_ship_no IS NULL AND _ais_ship_text IS NULL)
            AS _ais_is_doubtful,
        CASE
            WHEN NOT _ais_is_unplaced THEN NULL
            WHEN _fault IS NOT NULL THEN _fault
            WHEN
                _ais_lon + _ais_lat IS NULL
                AND coalesce(parse_text(_ais_lon_text), parse_text(_ais_lat_text)) IS NOT NULL
                THEN 'unreadable position'
        END AS _ais_reason
    FROM {with_fields}
)

SELECT
    COLUMNS($kept) AS '\1\2',
    _ais_ship_text AS ship_text,
    CASE
        WHEN _ais_is_unplaced OR _ais_is_doubtful THEN concat(
            _ais_reason, ':',
            coalesce(_text, concat_ws($delimiter, unpack(coalesce(CAST(COLUMNS($names) AS VARCHAR), ''))))
        )
    END AS note
FROM judged;

-- step: contents (view). One row: whether any id is not a number, and whether any line is empty or a header.
SELECT
    bool_or(ship_text IS NOT NULL AND NOT starts_with(coalesce(note, ''), 'filler:')) AS has_text_ids,
    bool_or(starts_with(note, 'filler:')) AS has_fillers
FROM {parsed}
WHERE ship_text IS NOT NULL OR note IS NOT NULL;

-- step: without_fillers (view). The lines that count as rows.
SELECT * FROM {parsed}
WHERE note IS NULL OR NOT starts_with(note, 'filler:');

-- step: with_faults (view). The rows, with the two parts of the note apart again.
SELECT
    *,
    nullif(split_part(note, ':', 1), '') AS _fault,
    substring(note, strpos(note, ':') + 1) AS _text
FROM {parsed};

-- step: untidy_ids (view). An id that parsing would change, if there is one.
SELECT written FROM {ids}
WHERE
    written IS DISTINCT FROM
    coalesce(
        ship_number_text(parse_ship_number(written, $is_mmsi), $is_mmsi), parse_ship_text(written, $is_mmsi)
    )
LIMIT 1;  -- noqa: AM09

-- step: any_nan (view). A row with a NaN, if there is one. The engine would answer a plain `isnan` from the
-- file's statistics, which may leave NaN out, but it knows no bounds for `nextafter`. NaN is the greatest
-- number.
SELECT TRUE AS has_nan FROM {input}
WHERE isnan(nextafter(greatest(unpack(CAST(COLUMNS($floats) AS DOUBLE))), 0))
LIMIT 1;  -- noqa: AM09

-- step: looks_swapped (view). One row: whether longitude and latitude look swapped in the first rows.
-- South of 71 S, the first 90 degrees east are the Antarctic ice sheet; swapped, they are North America.
SELECT
    count(*) >= 10
    AND count(*) FILTER (WHERE abs(lon) > 90 AND abs(lon) <= 180) = 0
    AND count(*) FILTER (
        WHERE (abs(lat) > 90 AND abs(lat) <= 180 AND lat != 91) OR (lat BETWEEN -90 AND -71 AND lon > 0)
    ) > count(*) / 5 AS looks_swapped
FROM (SELECT * FROM {fixes} LIMIT $n_rows) AS first_rows;  -- noqa: AM09

-- step: moved_within_a_date (view). A ship and a date on which it has several places, if there are any.
SELECT
    ship,
    ts
FROM {fixes}
WHERE ship IS NOT NULL AND ts IS NOT NULL AND lon BETWEEN -180 AND 180 AND lat BETWEEN -90 AND 90
GROUP BY ship, ts
HAVING min(lon) < max(lon) OR min(lat) < max(lat)
ORDER BY ship, ts
LIMIT 1;  -- noqa: AM09
