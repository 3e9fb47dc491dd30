-- The values of AIS messages, as providers write them. The codes are those of Recommendation ITU-R M.1371.
--
-- The linter takes the parameters of a macro for the names of types.
-- noqa: disable=CP05

-- A ship's id as a BIGINT, where that loses nothing. Nine plain digits are by far the commonest case.
CREATE MACRO parse_ship_number(written, is_mmsi) AS
coalesce(
    CASE
        WHEN strlen(written) = 9 AND NOT contains(written, '.') AND written >= '1'
            THEN try_cast(written AS BIGINT)
    END,
    CASE
        WHEN CAST(try_cast(written AS BIGINT) AS VARCHAR) = written THEN try_cast(written AS BIGINT)
        -- A spreadsheet may show an MMSI as 219,000,001, and drop its leading zeros.
        WHEN is_mmsi
            THEN
                try_cast(
                    regexp_extract(
                        regexp_replace(parse_id(written), '^(\d{1,3})\D(\d{3})\D(\d{3})$', '\1\2\3'),
                        '^(\d{1,18}|\d\.\d{8}[eE]\+?0?8)$'
                    ) AS BIGINT
                )
        ELSE try_cast(regexp_extract(parse_id(written), '^(0|[1-9]\d{0,17})$') AS BIGINT)
    END
);

-- An id that is not a number. An MMSI that a spreadsheet cut to 2.19E+08 names no ship.
CREATE MACRO parse_ship_text(written, is_mmsi) AS
CASE WHEN NOT (is_mmsi AND regexp_matches(written, '^\s*\d[.,]\d*[eE]\+?\d+\s*$')) THEN parse_id(written) END;

-- An MMSI has nine digits.
CREATE MACRO ship_number_text(number, is_mmsi) AS
CASE
    WHEN is_mmsi AND number BETWEEN 0 AND 99999999 THEN lpad(CAST(number AS VARCHAR), 9, '0')
    ELSE CAST(number AS VARCHAR)
END;

-- Global Fishing Watch names a stretch of a track by the ship's MMSI and the time at which it starts.
CREATE MACRO segment_mmsi(segment_id) AS nullif(regexp_extract(segment_id, '^(\d+)-\d{4}-\d\d-\d\d', 1), '');

-- Whether a row has a time and a place on the Earth.
CREATE MACRO is_placed(moment, lon_deg, lat_deg, earliest) AS
moment BETWEEN earliest AND TIMESTAMP '9999-12-31'
AND lon_deg BETWEEN -180 AND 180 AND lat_deg BETWEEN -90 AND 90;

-- A value below `not_available`, the code that AIS sends when a ship does not know it.
CREATE MACRO if_available(reported, not_available) AS
CASE WHEN reported >= 0 AND reported < not_available THEN reported END;

-- A long-range message, of type 27, has its own code for an unknown speed.
CREATE MACRO long_range_speed(speed, message_type) AS
CASE WHEN message_type = 27 AND speed = 63 THEN -1 ELSE speed END;

-- Some providers store the 12 bits of a course as a signed number.
CREATE MACRO unsigned_course(course_deg, span_deg) AS
CASE WHEN course_deg < 0 THEN round(course_deg + span_deg, 1) ELSE course_deg END;

CREATE MACRO station_of_message(message_type) AS
CASE message_type WHEN 4 THEN 'base station' WHEN 9 THEN 'aircraft' WHEN 21 THEN 'aid to navigation' END;

-- From words such as `Base Station`, `AtoN` and `StandardSearchAndRescueAircraftReport`.
CREATE MACRO parse_station_type(written) AS
CASE
    WHEN written IS NULL OR starts_with(written, 'Class') THEN NULL
    WHEN regexp_matches(written, '(?i)base.?station|^base$') THEN 'base station'
    WHEN regexp_matches(written, '(?i)^aton\b|aids?.?to.?nav') THEN 'aid to navigation'
    WHEN regexp_matches(written, '(?i)airborne|aircraft') THEN 'aircraft'
    WHEN regexp_matches(written, '(?i)sart|epirb|pirb|overboard|rescue transponder') THEN 'rescue beacon'
END;

CREATE MACRO is_ship_station(station_type) AS station_type IS NULL OR station_type = 'rescue beacon';

-- Text of a message, which AIS pads with @. Words for an unknown value are NULL.
CREATE MACRO parse_ais_text(written) AS
CASE
    WHEN written IS NULL OR written = 'Unknown' THEN NULL
    -- Most texts are plain capitals, and none of the words for an unknown value starts with these letters.
    WHEN
        (written BETWEEN 'A' AND 'MZ' OR written BETWEEN 'O' AND 'TZ')
        AND right(written, 1) BETWEEN 'A' AND 'Z' AND NOT contains(written, chr(160))
        THEN written
    ELSE list_transform(
        [trim(rtrim(trim(replace(written, chr(160), ' ')), '@'))],
        lambda bare: CASE
            WHEN
                NOT is_missing_word(bare)
                AND NOT regexp_full_match(bare, '(?i)unknown|undefined|not available|0(\.0)?')
                THEN bare
        END
    )[1]
END;

CREATE MACRO parse_imo(written) AS
nullif(regexp_extract(upper(written), '^\s*(?:IMO)?\s*0*([1-9]\d{5,})(?:[.,]0+)?\s*$', 1), '');

-- The code of a navigational status, from the code or from words.
CREATE MACRO parse_status_code(written) AS
CASE
    WHEN written IS NULL THEN NULL
    WHEN written < ':' THEN try_cast(replace(written, ',', '.') AS UTINYINT)
    WHEN contains(written, 'ngine') OR contains(written, 'NGINE') THEN 0
    WHEN contains(lower(written), 'moored') THEN 5
    WHEN contains(lower(written), 'anchor') THEN 1
    WHEN contains(lower(written), 'fishing') THEN 7
    WHEN contains(lower(written), 'command') THEN 2
    WHEN contains(lower(written), 'restricted') THEN 3
    WHEN contains(lower(written), 'constrained') THEN 4
    WHEN contains(lower(written), 'aground') THEN 6
    WHEN contains(lower(written), 'sailing') THEN 8
    WHEN contains(lower(written), 'astern') THEN 11
    WHEN contains(lower(written), 'pushing') THEN 12
    WHEN contains(lower(written), 'sart') THEN 14
    ELSE 15
END;

-- Codes 9, 10, 13 and 15 say nothing.
CREATE MACRO status_name(code) AS
[
    'under way using engine', 'at anchor', 'not under command', 'restricted manoeuvrability',
    'constrained by draught', 'moored', 'aground', 'engaged in fishing', 'under way sailing', NULL, NULL,
    'towing astern', 'pushing or towing alongside', NULL, 'distress beacon active'
][CAST(code AS INTEGER) + 1];

-- Whether a time is within a period, or is unknown.
CREATE MACRO may_be_in_period(moment, has_period, start_ts, end_ts) AS
NOT has_period OR moment IS NULL OR (moment >= start_ts AND moment < end_ts);

-- Whether a place is within a box, or is unknown. A box whose west edge is east of its east edge crosses 180
-- degrees.
CREATE MACRO may_be_in_box(lon_deg, lat_deg, has_box, west_deg, south_deg, east_deg, north_deg) AS
NOT has_box OR (
    (lat_deg IS NULL OR lat_deg BETWEEN south_deg AND north_deg)
    AND (
        lon_deg IS NULL
        OR lon_deg BETWEEN west_deg AND east_deg
        OR (west_deg > east_deg AND (lon_deg >= west_deg OR lon_deg <= east_deg))
    )
);

-- AIS sends 0 for an unknown draught. No ship draws 40 m.
CREATE MACRO draught_in_m(draught) AS CASE WHEN draught > 0 AND draught < 40 THEN draught END;
